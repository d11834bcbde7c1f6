//! Changing the domain and the ranking weights.

use betterstay_core::record::{Origin, Overwrite};
use betterstay_import::export::SettingsPatch;
use jiff::Timestamp;

use super::Outcome;
use crate::store::{Result, Settings, Store};

pub async fn put_settings(store: &Store, patch: &SettingsPatch, origin: Origin) -> Result<Outcome> {
    let mut write = store.write_exclusive().await?;
    let stored = write.settings().await?;
    let (mut domain, mut weights) = (stored.domain.clone(), stored.weights.clone());
    let mut overwrite = Overwrite::new(stored.former.clone(), origin, &patch.former, Timestamp::now());
    if let Some(new) = &patch.domain {
        domain = new.clone();
        overwrite.field("domain", &stored.domain, &mut domain, None);
    }
    if patch.weights.is_some() {
        weights.clone_from(&patch.weights);
        overwrite.field("weights", &stored.weights, &mut weights, None);
    }
    let changed = domain != stored.domain || weights != stored.weights;
    let settings = Settings { domain, weights, former: overwrite.former };
    if settings != stored {
        write.put_settings(&settings).await?;
    }
    write.commit().await?;
    Ok(Outcome::of_overwrite(changed, overwrite.kept))
}
