//! Security settings in the URL and the environment are honoured or refused.

use std::{
    fs,
    net::TcpListener,
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::{Child, Command, Stdio},
};

use betterstay_local_postgres::LocalPostgres;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::support::{BINARY, Database, eventually};

/// None if it connected.
fn complaint(url: &str, variables: &[(&str, &str)]) -> Option<String> {
    let output = Database { url: url.into() }.command(&["export"]).envs(variables.iter().copied()).output().unwrap();
    (!output.status.success()).then(|| String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_protection_that_cannot_be_given_is_refused() {
    let url = Database::new().url;
    for parameter in
        ["channel_binding=require", "gssencmode=require", "require_auth=scram-sha-256", "sslcrl=a", "sslmod=require"]
    {
        let name = parameter.split('=').next().unwrap();
        assert!(complaint(&format!("{url}?{parameter}"), &[]).unwrap().contains(&format!("`{name}`")));
    }
    assert!(complaint(&url, &[("PGCHANNELBINDING", "require")]).unwrap().contains("`channel_binding`"));
    assert!(complaint(&url, &[("PGSSLMODE", "requir")]).unwrap().contains("requir"));
    assert_eq!(
        complaint(&format!("{url}?channel_binding=prefer&connect_timeout=5"), &[("PGCHANNELBINDING", "require")]),
        None
    );
}

#[test]
fn the_shells_settings_do_not_reach_the_private_postgres() {
    let data_dir = tempdir().unwrap();
    let mut remine =
        Database { url: String::new() }.command(&["remine", "--data-dir", data_dir.path().to_str().unwrap()]);
    let shell = [
        ("PGSSLMODE", "verify-full"),
        ("PGCHANNELBINDING", "require"),
        ("PGOPTIONS", "-c role=theirs"),
        ("PGUSER", "me"),
    ];
    let output = remine.envs(shell).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::INT).unwrap();
        self.0.wait().unwrap();
    }
}

/// Writes `NAME.crt` and `NAME.key`.
fn certify(folder: &Path, name: &str, more: &str) -> bool {
    let request = format!(
        "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name} -keyout {name}.key -out {name}.crt {more}"
    );
    Command::new("openssl")
        .args(request.split_whitespace())
        .current_dir(folder)
        .output()
        .is_ok_and(|it| it.status.success())
}

#[test]
fn a_named_root_certificate_is_the_only_one_trusted() {
    let data_dir = tempdir().unwrap();
    let local = LocalPostgres::start(data_dir.path(), BINARY.as_ref()).unwrap();
    let (postgres, cluster) =
        (Database { url: local.url() }.program("postgres"), data_dir.path().join("postgres/cluster"));
    drop(local);
    let signed =
        "-CA right.crt -CAkey right.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:db.example";
    let has_certificates =
        [("right", ""), ("wrong", ""), ("server", signed)].iter().all(|(name, more)| certify(&cluster, name, more));
    let Some(postgres) = postgres.filter(|_| has_certificates) else {
        return eprintln!("skipped: it needs an installed Postgres and OpenSSL 3");
    };
    let owner = cluster.metadata().unwrap();
    chown(cluster.join("server.key"), Some(owner.uid()), None).unwrap();
    fs::set_permissions(&data_dir, data_dir.path().join("postgres").metadata().unwrap().permissions()).unwrap();
    fs::write(cluster.join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust").unwrap();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let mut server = Command::new(postgres);
    server.arg("-D").arg(&cluster).args(["-l", "-h", "127.0.0.1", "-k", "", "-p", &port]).stderr(Stdio::null());
    let _running = Running(server.uid(owner.uid()).gid(owner.gid()).spawn().unwrap());

    let url = |parameters: &str| format!("postgres://postgres@127.0.0.1:{port}/postgres?{parameters}");
    let [right, wrong] = ["right.crt", "wrong.crt"].map(|name| cluster.join(name).display().to_string());
    let home = tempdir().unwrap();
    let connects = |parameters: &str, variable: (&str, &str)| {
        let complaint = complaint(&url(parameters), &[("HOME", home.path().to_str().unwrap()), variable]);
        complaint.inspect(|complaint| assert!(complaint.contains("certificate"), "{complaint}")).is_none()
    };
    eventually("Postgres is up", || complaint(&url(&format!("sslmode=require&sslrootcert={right}")), &[]).is_none());
    let (nothing, system_trusts_it) = (("UNUSED", ""), ("SSL_CERT_FILE", &*right));
    assert!(connects("sslmode=require", nothing));
    assert!(!connects(&format!("sslmode=require&sslrootcert={wrong}"), nothing));
    assert!(!connects(&format!("sslrootcert={wrong}"), nothing));
    assert!(!connects("sslmode=require", ("PGSSLROOTCERT", &wrong)));
    assert!(connects("sslmode=verify-ca", system_trusts_it));
    assert!(!connects(&format!("sslmode=verify-ca&sslrootcert={wrong}"), system_trusts_it));
    assert!(!connects("sslrootcert=system", system_trusts_it), "its name is checked too");
    fs::create_dir(home.path().join(".postgresql")).unwrap();
    fs::copy(&wrong, home.path().join(".postgresql/root.crt")).unwrap();
    assert!(!connects("sslmode=require", nothing));
}
