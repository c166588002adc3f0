//! Copies a whole ladder from one database to another.

use std::path::Path;

use futures_util::TryStreamExt;
use sqlx::any::{AnyRow, AnyTypeInfoKind};
use sqlx::{AnyConnection, AssertSqlSafe, Column, Executor, Row, ValueRef};

use crate::error::{LadderError, Result};
use crate::queue;
use crate::settings::{self, Settings};
use crate::store::{self, Database, Location, Store};

/// Copies the ladder at `location`, which may be running, into the new folder `backup`.
/// That folder is a data folder on SQLite, and always has the ladder's settings.
pub async fn backup(location: &Location, backup: &Path) -> Result<(), LadderError> {
    if backup.exists() {
        return Err(LadderError::new(format!("{} exists: name a new folder", backup.display())));
    }
    let source = Store::connect(&location.existing_database()?).await?;
    let version = source.version().await?;
    let settings = settings_of(&source, location).await?;

    let absolute = std::path::absolute(backup).map_err(LadderError::at(backup))?;
    let parent = absolute.parent().unwrap_or(&absolute);
    std::fs::create_dir_all(parent).map_err(LadderError::at(parent))?;
    // The folder gets its name last, so that a backup that was cut short is not taken for a whole one.
    let staging = tempfile::tempdir_in(parent).map_err(LadderError::at(parent))?;
    let partial = Location::new(staging.path().join("backup"));
    partial.create_folder()?;
    let target = Store::connect(&partial.database()?).await?;
    copy_database(&source, &target, version).await?;
    settings::write_file(partial.folder(), &settings)?;
    std::fs::rename(partial.folder(), backup).map_err(LadderError::at(backup))
}

/// Copies the folder `backup` to `location`, which must not hold a ladder yet.
///
/// A `ladder.toml` that is already there stays if it sets anything. Returns a notice for the organiser
/// if the settings are not those of the backup.
pub async fn restore(backup: &Path, location: &Location) -> Result<Option<String>, LadderError> {
    let (source, target) = (Location::new(backup).existing_database()?, location.database()?);
    location.create_folder()?;
    let (source, target) = (Store::connect(&source).await?, Store::connect(&target).await?);
    let version = source.version().await?;
    let has_later_tables = target.version().await.is_ok_and(|found| found > version);
    if has_later_tables || target.revision().await.is_ok_and(|revision| revision > 0) {
        let target = target.database();
        return Err(LadderError::new(format!("{target} already holds a ladder: restore into an empty one")));
    }
    // The settings come first, so that the accounts are never there without them.
    let notice = restore_settings(&source, backup, location.folder()).await?;
    copy_database(&source, &target, version).await?;
    Ok(notice)
}

/// The text of `ladder.toml`.
async fn settings_of(store: &Store, location: &Location) -> Result<String> {
    let (beside, stored) = (settings::read_file(location.folder())?, store.settings_file().await?);
    let found = match (store.database(), beside) {
        (Database::Sqlite(_), beside) => beside.or(stored),
        // The folder may be another ladder's, or a worker's.
        (Database::Postgres(_), Some(file)) if stored.is_none() => {
            let (file_says, in_use) =
                (Settings::from_file(&file, location.folder())?, store.settings().await?);
            (file_says.title == in_use.title && file_says.standings == in_use.standings).then_some(file)
        }
        (Database::Postgres(_), _) => stored,
    };
    found.ok_or_else(|| {
        LadderError::new(format!(
            "the {} of this ladder is not in {}: give the site's folder with --data",
            settings::FILE_NAME,
            location.folder().display()
        ))
    })
}

async fn restore_settings(source: &Store, backup: &Path, folder: &Path) -> Result<Option<String>> {
    let (saved, path) = (settings::read_file(backup)?, folder.join(settings::FILE_NAME));
    if let Some(present) = settings::read_file(folder)?.filter(|file| settings::sets_anything(file)) {
        let notice =
            format!("{} was kept. It differs from the backup's settings: compare them", path.display());
        return Ok((Some(present) != saved).then_some(notice));
    }
    if let Some(file) = saved {
        settings::write_file(folder, &file)?;
        return Ok(None);
    }
    if let Some(file) = source.recover_settings_file().await? {
        settings::write_file(folder, &file)?;
    }
    Ok(Some(format!(
        "The backup has no settings file, so {} was made from its database: read it",
        path.display()
    )))
}

/// The copy has the tables of `version`, like the original. Its site migrates them when it starts.
/// The queue is left out, since the scheduler fills it again.
async fn copy_database(from: &Store, to: &Store, version: i64) -> Result<()> {
    let tables = store::tables(version).await?;
    to.migrate(version).await?;
    // One transaction sees one moment, whatever is written meanwhile.
    let mut reading = from.pool.begin().await?;
    if matches!(from.database(), Database::Postgres(_)) {
        reading.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
        // It holds up nobody, so it may wait for a slow disk.
        reading.execute("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    }
    let mut writing = to.pool.begin().await?;
    for table in tables.into_iter().filter(|table| !queue::TABLES.contains(&table.as_str())) {
        let mut rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table}"))).fetch(&mut *reading);
        while let Some(row) = rows.try_next().await? {
            insert_row(&mut writing, &table, &row).await?;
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
