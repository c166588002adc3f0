//! What the site tells its workers and its backups.

use super::{Store, storable};
use crate::error::Result;
use crate::settings::Settings;

impl Store {
    /// Passes the settings on to the workers, and keeps the text of their file for backups.
    pub async fn save_settings(&self, settings: &Settings, file: &str) -> Result<()> {
        self.set_fact("settings_file", &storable(file)).await?;
        self.set_fact("settings", &serde_json::to_string(settings)?).await
    }

    /// Those that workers need. They lack the invitation code and the public address.
    pub async fn settings(&self) -> Result<Settings> {
        let select = sqlx::query_scalar("SELECT value FROM facts WHERE name = 'settings'");
        let json: String = select.fetch_one(&self.pool).await?;
        Ok(serde_json::from_str(&json)?)
    }

    /// The text of `ladder.toml` when the site last started. The first release did not keep it.
    pub async fn settings_file(&self) -> Result<Option<String>> {
        self.fact("settings_file").await
    }

    /// The text for a `ladder.toml` that is missing. None if no site has started on this database.
    pub async fn recover_settings_file(&self) -> Result<Option<String>> {
        if let Some(file) = self.settings_file().await? {
            return Ok(Some(file));
        }
        match self.fact("settings").await? {
            Some(json) => Ok(Some(serde_json::from_str::<Settings>(&json)?.to_recovered_file()?)),
            None => Ok(None),
        }
    }

    pub(super) async fn fact(&self, name: &str) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT value FROM facts WHERE name = $1");
        Ok(select.bind(name).fetch_optional(&self.pool).await?)
    }

    pub(super) async fn set_fact(&self, name: &str, value: &str) -> Result<()> {
        let upsert = "INSERT INTO facts VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        self.write(sqlx::query(upsert).bind(name).bind(value)).await
    }
}
