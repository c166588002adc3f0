//! A test's own connection to a ladder's database: to hold a lock, or to let time pass.

use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tokio::runtime::{Builder, Runtime};

use super::support::Ladder;

pub struct Database {
    connection: AnyConnection,
    runtime: Runtime,
}

impl Database {
    pub fn of(ladder: &Ladder) -> Self {
        match &ladder.postgres {
            Some(postgres) => Self::at(&postgres.url),
            None => Self::at(&format!("sqlite://{}", ladder.folder.path("data/ladder.sqlite").display())),
        }
    }

    pub fn at(url: &str) -> Self {
        sqlx::any::install_default_drivers();
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        Self { connection: runtime.block_on(AnyConnection::connect(url)).unwrap(), runtime }
    }

    #[track_caller]
    pub fn run(&mut self, statements: &str) {
        self.runtime.block_on(self.connection.execute(AssertSqlSafe(statements))).unwrap();
    }

    #[track_caller]
    pub fn number(&mut self, select: &str) -> i64 {
        self.runtime
            .block_on(sqlx::query_scalar(AssertSqlSafe(select)).fetch_one(&mut self.connection))
            .unwrap()
    }
}
