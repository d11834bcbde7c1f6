//! The domain and the ranking weights, which live in the database so that every process agrees on them.

use sqlx::PgConnection;

use super::{Error, Result, Snapshot, Store};
use crate::{fit::Weights, mining::Domain, record::Invalid};

/// A built-in domain's name, or the text of a domain file. Storing the name lets an upgrade improve the domain.
#[derive(Clone, Debug, PartialEq)]
pub struct DomainSource(pub String);

impl DomainSource {
    pub const BUILT_IN: [&str; 2] = ["hotels", "general"];

    pub fn parse(&self) -> Result<Domain, Invalid> {
        match self.0.as_str() {
            "hotels" => Ok(Domain::hotels()),
            "general" => Ok(Domain::general()),
            file => Domain::parse(file),
        }
    }
}

impl Snapshot {
    pub async fn domain_source(&mut self) -> Result<DomainSource> {
        Ok(DomainSource(sqlx::query_scalar("SELECT domain FROM settings").fetch_one(&mut *self.0).await?))
    }

    pub async fn domain(&mut self) -> Result<Domain> {
        self.domain_source().await?.parse().map_err(Error::damaged)
    }

    /// None while the built-in weights are in use.
    pub async fn weights(&mut self) -> Result<Option<Weights>> {
        weights(&mut self.0).await
    }
}

pub(super) async fn weights(connection: &mut PgConnection) -> Result<Option<Weights>> {
    let json: Option<String> = sqlx::query_scalar("SELECT weights FROM settings").fetch_one(connection).await?;
    json.map(|json| serde_json::from_str(&json).map_err(Error::damaged)).transpose()
}

impl Store {
    /// Whether that changed it. Stored reviews keep their mentions until they are mined again.
    pub async fn set_domain(&self, source: &DomainSource) -> Result<bool> {
        let update = "UPDATE settings SET domain = $1, domain_revision = domain_revision + 1, edits = edits + 1
                      WHERE domain <> $1";
        Ok(sqlx::query(update).bind(&source.0).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Whether that changed them. They take effect with the next fit.
    pub async fn set_weights(&self, weights: &Weights) -> Result<bool> {
        let json = serde_json::to_string(weights).map_err(Error::damaged)?;
        let update = "UPDATE settings SET weights = $1, edits = edits + 1 WHERE weights IS DISTINCT FROM $1";
        Ok(sqlx::query(update).bind(json).execute(&self.pool).await?.rows_affected() > 0)
    }
}
