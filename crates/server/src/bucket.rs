//! Where photos are kept: the data folder, a folder that servers share, or an S3 bucket.

use crate::{Storage, crypto, store::prepare_photos};
use anyhow::{Context, anyhow, bail, ensure};
use object_store::{
    ObjectStore, ObjectStoreExt, RetryConfig,
    aws::{AmazonS3Builder, AmazonS3ConfigKey as Setting},
    local::LocalFileSystem,
    path::Path as Key,
    prefix::PrefixStore,
};
use reqwest::Url;
use std::{path::Path, sync::Arc, time::Duration};

const FORMS: &str = "--photos-url must look like s3://BUCKET/PREFIX or file:///FOLDER";
/// Devices try again by themselves, so a request need only outlast a blip.
const RETRIES: usize = 2;
const RETRY_TIME: Duration = Duration::from_secs(10);

pub fn open(storage: &Storage) -> anyhow::Result<Arc<dyn ObjectStore>> {
    let Some(url) = &storage.photos_url else {
        ensure!(
            storage.database_url.is_none(),
            "every server of a PostgreSQL database must keep photos in the same place; name it \
             with --photos-url s3://BUCKET/PREFIX, or file:///FOLDER if they all share that folder"
        );
        return folder(&prepare_photos(&storage.data)?);
    };
    let url = Url::parse(url).map_err(|_| anyhow!(FORMS))?;
    ensure!(
        url.username().is_empty() && url.password().is_none(),
        "--photos-url takes no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    );
    match url.scheme() {
        "s3" => s3(&url),
        "file" => {
            let path = url.to_file_path().map_err(|()| anyhow!(FORMS))?;
            // To create it would hide a share that is not mounted.
            ensure!(path.is_dir(), "{} is not a folder", path.display());
            folder(&path)
        }
        _ => bail!(FORMS),
    }
}

/// Finds a wrong bucket, key or permission now, and not at an engineer's first photo.
pub async fn check(storage: &Storage) -> anyhow::Result<()> {
    if storage.photos_url.is_none() {
        return Ok(());
    }
    let (photos, key) = (open(storage)?, Key::from("write-test"));
    // First, as some stores create a bucket that is written to. S3 also needs this permission to
    // say that a photo is missing.
    let listed = photos.list_with_delimiter(Some(&key)).await;
    listed.map_err(explain).context("cannot list them")?;
    let written = photos.put(&key, "".into()).await;
    written.map_err(explain).context("cannot add to them")?;
    // Nothing else needs the right to delete.
    let _ = photos.delete(&key).await;
    Ok(())
}

/// The store's own message repeats each of its causes, and ends with the reply's XML.
fn explain(error: object_store::Error) -> anyhow::Error {
    let message = error.to_string();
    let code = message.split_once("<Code>");
    match code.and_then(|(_, rest)| rest.split_once("</Code>")) {
        Some(("NoSuchBucket", _)) => anyhow!("the bucket does not exist"),
        Some((code @ ("InvalidAccessKeyId" | "SignatureDoesNotMatch" | "ExpiredToken"), _)) => {
            anyhow!("the credentials were refused ({code})")
        }
        Some((code, _)) => anyhow!("the storage answered {code}"),
        None => anyhow!("{message}: {}", anyhow!(error).root_cause()),
    }
}

fn folder(path: &Path) -> anyhow::Result<Arc<dyn ObjectStore>> {
    // Off by default, and a device may drop its copy as soon as it is answered.
    Ok(Arc::new(
        LocalFileSystem::new_with_prefix(path)?.with_fsync(true),
    ))
}

fn s3(url: &Url) -> anyhow::Result<Arc<dyn ObjectStore>> {
    let name = url.host_str().filter(|_| url.port().is_none());
    let mut bucket = AmazonS3Builder::from_env().with_bucket_name(name.context(FORMS)?);
    let setting = |name| bucket.get_config_value(&name).filter(|it| !it.is_empty());
    match url.query() {
        // With no key, the library would go looking for the machine's metadata service.
        None => ensure!(
            setting(Setting::AccessKeyId).is_some() && setting(Setting::SecretAccessKey).is_some(),
            "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or add ?credentials=role to \
             --photos-url to use this machine's role"
        ),
        Some("credentials=role") => {}
        Some(_) => bail!("the only option of --photos-url is ?credentials=role"),
    }
    if let Some(endpoint) = setting(Setting::S3Endpoint).or(setting(Setting::Endpoint)) {
        let scheme = Url::parse(&endpoint).map(|it| it.scheme().to_owned());
        match scheme.as_deref() {
            Ok("https") => {}
            Ok("http") => bucket = bucket.with_allow_http(true),
            _ => bail!("AWS_ENDPOINT_URL must look like https://HOST:PORT"),
        }
    }
    crypto::provider();
    let bucket = bucket.with_retry(RetryConfig {
        max_retries: RETRIES,
        retry_timeout: RETRY_TIME,
        ..RetryConfig::default()
    });
    let prefix = Key::from_url_path(url.path())?;
    Ok(Arc::new(PrefixStore::new(bucket.build()?, prefix)))
}
