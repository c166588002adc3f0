//! Copies a whole ladder from one database to another.

use std::path::Path;

use futures_util::TryStreamExt;
use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Executor, Row, ValueRef};

use crate::error::{LadderError, Result};
use crate::settings;
use crate::store::{Database, Location, Store};

/// Each table follows those that it refers to. The queue is left out, since the scheduler fills it again.
const TABLES: [&str; 15] = [
    "facts",
    "counters",
    "accounts",
    "sessions",
    "tokens",
    "links",
    "sources",
    "submissions",
    "entries",
    "boards",
    "results",
    "practice",
    "ranks",
    "seasons",
    "finalists",
];

/// Copies the ladder at `location`, which may be running, into the new folder `backup`.
/// That folder is a data folder on SQLite.
pub async fn backup(location: &Location, backup: &Path) -> Result<(), LadderError> {
    if backup.exists() {
        return Err(LadderError::new(format!("{} exists: name a new folder", backup.display())));
    }
    let source = location.existing_database()?;
    let absolute = std::path::absolute(backup).map_err(LadderError::at(backup))?;
    let parent = absolute.parent().unwrap_or(&absolute);
    std::fs::create_dir_all(parent).map_err(LadderError::at(parent))?;
    // The folder gets its name last, so that a backup that was cut short is not taken for a whole one.
    let staging = tempfile::tempdir_in(parent).map_err(LadderError::at(parent))?;
    let partial = Location::new(staging.path().join("backup"));
    partial.create_folder()?;
    copy_database(&source, &partial.database()?).await?;
    copy_settings(location.folder(), partial.folder())?;
    std::fs::rename(partial.folder(), backup).map_err(LadderError::at(backup))
}

/// Copies the folder `backup` to `location`, which must not hold a ladder yet.
pub async fn restore(backup: &Path, location: &Location) -> Result<(), LadderError> {
    let (source, target) = (Location::new(backup).existing_database()?, location.database()?);
    location.create_folder()?;
    copy_database(&source, &target).await?;
    copy_settings(backup, location.folder())
}

/// Settings that are already there stay.
fn copy_settings(from: &Path, to: &Path) -> Result<()> {
    let (from, to) = (from.join(settings::FILE_NAME), to.join(settings::FILE_NAME));
    if from.exists() && !to.exists() {
        std::fs::copy(&from, &to).map_err(LadderError::at(&to))?;
    }
    Ok(())
}

async fn copy_database(source: &Database, target: &Database) -> Result<()> {
    let from = Store::connect(source).await?;
    let to = Store::open(target).await?;
    if to.revision().await? > 0 {
        return Err(LadderError::new(format!("{target} already holds a ladder: restore into an empty one")));
    }
    // One transaction sees one moment, whatever is written meanwhile.
    let mut reading = from.pool.begin().await?;
    if matches!(source, Database::Postgres(_)) {
        reading.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    }
    let mut writing = to.pool.begin().await?;
    for table in TABLES {
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *reading);
        while let Some(row) = rows.try_next().await? {
            insert_row(&mut writing, table, &row).await?;
        }
    }
    writing.commit().await?;
    reading.rollback().await?;
    // Closing folds SQLite's journal into the one file.
    to.pool.close().await;
    from.pool.close().await;
    Ok(())
}

async fn insert_row(connection: &mut AnyConnection, table: &str, row: &AnyRow) -> Result<()> {
    // A null is left out, since PostgreSQL wants to know its type.
    let mut columns = Vec::new();
    for column in row.columns() {
        let value = row.try_get_raw(column.ordinal())?;
        if !value.is_null() {
            columns.push((column.name(), value.type_info().kind()));
        }
    }
    let names: Vec<_> =
        columns.iter().map(|(name, _)| format!("\"{}\"", name.replace('"', "\"\""))).collect();
    let places: Vec<_> = (1..=columns.len()).map(|number| format!("${number}")).collect();
    let statement = format!("INSERT INTO {table} ({}) VALUES ({})", names.join(", "), places.join(", "));
    let mut insert = sqlx::query(AssertSqlSafe(statement));
    for (name, kind) in columns {
        insert = match kind {
            AnyTypeInfoKind::Text => insert.bind(row.try_get::<String, _>(name)?),
            AnyTypeInfoKind::Blob => insert.bind(row.try_get::<Vec<u8>, _>(name)?),
            AnyTypeInfoKind::Double => insert.bind(row.try_get::<f64, _>(name)?),
            _ => insert.bind(row.try_get::<i64, _>(name)?),
        };
    }
    insert.execute(connection).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn every_table_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Location::new(folder.path()).database().unwrap()).await.unwrap();
        let select = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'ladder_migrations'";
        let tables: Vec<String> = sqlx::query_scalar(select).fetch_all(&store.pool).await.unwrap();
        assert_eq!(tables, TABLES);
    }
}
