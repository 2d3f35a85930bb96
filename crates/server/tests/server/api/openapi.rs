use super::{
    caller::{Caller, creation, each, problem},
    manual::MANUAL,
};
use crate::support::{Answer, Firm, JPEG};
use jobsheet_domain::{Action, Digest, Images, Photo, Role};
use jobsheet_protocol::USER_HEADER;
use serde_json::{Value, json};
use std::collections::BTreeSet;

struct Description(Value);

impl Description {
    async fn of(firm: &Firm) -> Self {
        let stranger = Caller(firm.browser());
        Self(stranger.get("/openapi.json").await.unwrap())
    }

    /// Each method in capitals, with its path below the root.
    fn routes(&self) -> Vec<(String, &str)> {
        let mut routes = Vec::new();
        for (path, methods) in self.0["paths"].as_object().unwrap() {
            let path = path.strip_prefix("/api/v1").unwrap();
            let methods = methods.as_object().unwrap().keys();
            routes.extend(methods.map(|method| (method.to_uppercase(), path)));
        }
        routes
    }

    fn operation(&self, method: &str, path: &str) -> &Value {
        &self.0["paths"][format!("/api/v1{path}")][method.to_lowercase()]
    }

    fn validate(&self, content: &Value, value: &Value) -> Result<(), String> {
        let mut schema = content["schema"].clone();
        if schema == true {
            return Ok(());
        }
        schema["components"] = self.0["components"].clone();
        let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
        compiler.enable_format_assertions();
        compiler.add_resource("urn:schema", schema).unwrap();
        let root = compiler.compile("urn:schema", &mut schemas).unwrap();
        let validated = schemas.validate(value, root);
        validated.map_err(|error| format!("{error:#}"))
    }

    fn check(&self, method: &str, path: &str, response: &str, answer: &Answer) {
        let media_type = answer.headers["content-type"].to_str().unwrap();
        let content = &self.operation(method, path)["responses"][response]["content"][media_type];
        assert!(content.is_object(), "{path} gave {media_type}");
        if media_type.ends_with("json") {
            let body = serde_json::from_slice(&answer.body).unwrap();
            assert_eq!(self.validate(content, &body), Ok(()), "{path}");
        }
    }
}

#[tokio::test]
async fn described_routes_are_the_manuals_and_need_a_token_unless_marked() {
    let firm = Firm::new().await;
    let (description, stranger) = (Description::of(&firm).await, Caller(firm.browser()));
    let mut described = BTreeSet::new();
    for (method, path) in description.routes() {
        let answer = stranger
            .send(&method, &path.replace(['{', '}'], ""), String::new())
            .await;
        let is_public = description.operation(&method, path)["security"] == json!([]);
        assert_eq!(answer.status, if is_public { 200 } else { 401 }, "{path}");
        if !is_public {
            description.check(&method, path, "default", &answer);
        }
        described.insert(format!("{method} {path}"));
    }
    let cells = MANUAL
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let listed = cells.filter(|cell| cell.contains(" /")).map(String::from);
    assert_eq!(described, listed.collect());
}

#[tokio::test]
async fn every_routes_real_reply_fits_its_schema() {
    let firm = Firm::with(|config| config.is_demo = true).await;
    let mut office = firm.hire("office", Role::Dispatcher).await;
    let caller = Caller::new(&firm, "--name erp").await.keyed("1");
    let (job, digest) = (office.create(None).await, Digest::of(JPEG));
    let images = Images {
        full: digest.clone(),
        thumbnail: digest.clone(),
    };
    let photo = Photo {
        images,
        width: 4,
        height: 3,
        caption: "Data plate".into(),
        item: None,
    };
    let identity = format!("{}/{}", office.profile.firm, office.user());
    let mut uploader = office.browser.with(USER_HEADER, &identity);
    let upload = format!("/api/jobs/{job}/images/{digest}");
    assert_eq!(uploader.send("PUT", &upload, JPEG).await.status, 200);
    let unlisted = caller.get(&format!("/jobs/{job}/images/{digest}")).await;
    assert_eq!(problem(unlisted), "not_found");
    office.act(job, Action::AddPhoto(Box::new(photo))).await;
    let photos = caller.get(&format!("/jobs/{job}/photos")).await.unwrap();
    let url = each(&photos, "/url").remove(0);
    assert_eq!(caller.0.clone().get(&url).await.body, JPEG);

    let record = each(&caller.get("/records").await.unwrap()["items"], "/id").remove(0);
    let description = Description::of(&firm).await;
    for (method, path) in description.routes() {
        let real = path
            .replace("/jobs/{id}", &format!("/jobs/{job}"))
            .replace("{id}", &record)
            .replace("{sheet}", "jobs")
            .replace("{digest}", digest.as_str());
        let answer = caller
            .send(&method, &real, creation("Leak").to_string())
            .await;
        assert_eq!(answer.status, 200, "{path}");
        description.check(&method, path, "200", &answer);
    }
}

#[tokio::test]
async fn intents_schema_knows_the_domain_and_its_defaults() {
    let description = Description::of(&Firm::new().await).await;
    let body = &description.operation("POST", "/intents")["requestBody"];
    let content = &body["content"]["application/json"];
    let mut intent = creation("Leak");
    assert_eq!(description.validate(content, &intent), Ok(()));
    intent["action"]["create"]["engineer"] = json!("Sam");
    assert!(description.validate(content, &intent).is_err());
}
