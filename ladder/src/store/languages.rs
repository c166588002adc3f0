//! The languages that the workers have.

use std::collections::BTreeMap;

use labyrinth_starters::Language;

use super::Store;
use crate::clock::{self, DAY};
use crate::error::Result;

/// The version of each language that a worker can run, by the language's word.
pub(crate) type Versions = BTreeMap<String, String>;

impl Store {
    /// `process` is the start of the names of its workers. `alive` are the names of all workers that are alive.
    pub async fn save_languages(&self, process: &str, versions: &Versions, alive: &[String]) -> Result<()> {
        let upsert = "INSERT INTO worker_languages VALUES ($1, $2, $3)
            ON CONFLICT (process) DO UPDATE SET versions = $2, started_at = $3";
        let upsert = sqlx::query(upsert).bind(process).bind(serde_json::to_string(versions)?);
        self.write(upsert.bind(clock::now())).await?;
        for (process, _, started_at) in self.language_rows().await? {
            if started_at < clock::now() - DAY && !is_alive(&process, alive) {
                self.write(sqlx::query("DELETE FROM worker_languages WHERE process = $1").bind(process))
                    .await?;
            }
        }
        Ok(())
    }

    /// The languages that every worker in `alive` has, since any of them may get a job, with their versions.
    /// While none is alive, they are those of the worker that started last.
    pub async fn languages(&self, alive: &[String]) -> Result<Vec<(Language, String)>> {
        let mut rows = self.language_rows().await?;
        if rows.iter().any(|(process, ..)| is_alive(process, alive)) {
            rows.retain(|(process, ..)| is_alive(process, alive));
        } else {
            rows.truncate(1);
        }
        let workers: Vec<Versions> =
            rows.iter().map(|(_, json, _)| serde_json::from_str(json)).collect::<Result<_, _>>()?;
        let mut languages = Vec::new();
        for language in Language::ALL {
            let versions: Option<Vec<_>> =
                workers.iter().map(|has| has.get(language.word()).cloned()).collect();
            if let Some(mut versions) = versions.filter(|versions| !versions.is_empty()) {
                versions.sort();
                versions.dedup();
                languages.push((language, versions.join(" or ")));
            }
        }
        Ok(languages)
    }

    /// The last to start comes first.
    async fn language_rows(&self) -> Result<Vec<(String, String, i64)>> {
        let select = "SELECT process, versions, started_at FROM worker_languages ORDER BY started_at DESC";
        Ok(sqlx::query_as(select).fetch_all(&self.pool).await?)
    }
}

fn is_alive(process: &str, workers: &[String]) -> bool {
    workers.iter().any(|worker| worker.starts_with(process))
}
