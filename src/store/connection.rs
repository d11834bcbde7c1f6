//! Reading a database URL. sqlx passes over what it does not know, so each security setting that libpq would honour is
//! honoured here, or refused.

use std::{env, path::PathBuf};

use sqlx::postgres::{PgConnectOptions, PgSslMode};

use super::{Error, Result};

/// A commit that is acknowledged must be on disk, whatever the server's default.
pub(super) const DURABLY: &str =
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'";

/// Parameters that sqlx reads, or that ask for no protection.
const ACCEPTED: &str = "host hostaddr port dbname user password options application_name statement-cache-capacity \
    sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey ssl-key \
    client_encoding connect_timeout fallback_application_name gssdelegation gsslib keepalives keepalives_count \
    keepalives_idle keepalives_interval krbsrvname load_balance_hosts sslcompression sslsni target_session_attrs \
    tcp_user_timeout";

/// Protections that betterstay lacks: the parameter, its variable, and the values that do not ask for it.
const UNSUPPORTED: [(&str, &str, &[&str]); 13] = [
    ("channel_binding", "PGCHANNELBINDING", &["disable", "prefer"]),
    ("gssencmode", "PGGSSENCMODE", &["disable", "prefer"]),
    ("require_auth", "PGREQUIREAUTH", &[]),
    ("requirepeer", "PGREQUIREPEER", &[]),
    ("requiressl", "PGREQUIRESSL", &["0"]),
    ("service", "PGSERVICE", &[]),
    ("sslcertmode", "PGSSLCERTMODE", &["allow"]),
    ("sslcrl", "PGSSLCRL", &[]),
    ("sslcrldir", "PGSSLCRLDIR", &[]),
    ("sslnegotiation", "PGSSLNEGOTIATION", &["postgres"]),
    ("sslpassword", "PGSSLPASSWORD", &[]),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", &["TLSv1.3"]),
];

pub struct Address {
    pub(super) options: PgConnectOptions,
    /// Whether a root certificate is named, which must then be the only one trusted.
    pub has_own_root: bool,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let given = Parameters::of(url);
        given.check()?;
        // PgBouncer refuses `extra_float_digits`, and floats travel in binary anyway.
        let options = url.parse::<PgConnectOptions>()?.application_name("betterstay").extra_float_digits(None);
        let mode =
            given.get(&["sslmode", "ssl-mode"], "PGSSLMODE").map(|mode| mode.parse::<PgSslMode>()).transpose()?;
        // As in libpq, TLS is not used on a Unix socket.
        if options.get_socket().is_some() || options.get_host().starts_with('/') {
            return Ok(Self { options: options.ssl_mode(PgSslMode::Disable), has_own_root: false });
        }
        let root = given.get(&["sslrootcert", "ssl-root-cert", "ssl-ca"], "PGSSLROOTCERT");
        if root.as_deref() == Some("system") {
            if !matches!(mode, None | Some(PgSslMode::VerifyFull)) {
                return Err(Error::Incompatible("sslrootcert=system needs sslmode=verify-full".into()));
            }
            let options = options.ssl_root_cert_from_pem(Vec::new()).ssl_mode(PgSslMode::VerifyFull);
            return Ok(Self { options, has_own_root: false });
        }
        let asks_for_tls = matches!(mode, Some(PgSslMode::Require | PgSslMode::VerifyCa | PgSslMode::VerifyFull));
        let (options, has_own_root) = match (&root, usual_root()) {
            (None, Some(usual)) if asks_for_tls => (options.ssl_root_cert(usual), true),
            _ => (options, root.is_some()),
        };
        let options = match mode {
            Some(PgSslMode::Require) | None if has_own_root => options.ssl_mode(PgSslMode::VerifyCa),
            _ => options,
        };
        Ok(Self { options, has_own_root })
    }
}

/// Where libpq looks for a root certificate that is not named.
fn usual_root() -> Option<PathBuf> {
    env::home_dir().map(|home| home.join(".postgresql/root.crt")).filter(|path| path.exists())
}

struct Parameters(Vec<(String, String)>);

impl Parameters {
    fn of(url: &str) -> Self {
        let query = url.split_once('?').map_or("", |(_, query)| query);
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// The URL overrides the environment.
    fn get(&self, names: &[&str], variable: &str) -> Option<String> {
        let in_url = self.0.iter().rfind(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| value.clone());
        in_url.or_else(|| env::var(variable).ok()).filter(|value| !value.is_empty())
    }

    fn check(&self) -> Result<()> {
        for (name, variable, harmless) in UNSUPPORTED {
            if self.get(&[name], variable).is_some_and(|value| !harmless.contains(&value.as_str())) {
                return Err(Error::Incompatible(format!(
                    "betterstay cannot honour `{name}` ({variable}), and will not connect without it. Remove it; \
                     `sslmode=verify-full` checks who the server is"
                )));
            }
        }
        let is_known = |name: &str| {
            let mut known = ACCEPTED.split_whitespace().chain(UNSUPPORTED.map(|(name, ..)| name));
            known.any(|known| known == name) || name.starts_with("options[")
        };
        // It may be a security setting, misspelt or from another driver.
        match self.0.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(Error::Incompatible(format!("`{name}` is not a parameter of a Postgres URL"))),
            None => Ok(()),
        }
    }
}
