//! The OpenAPI 3.1 document, whose schemas come from the types that are sent.

use super::{
    intents::{KEY_CHARS, KEY_HEADER},
    problem::{PROBLEM_JSON, ProblemDetails},
    route::{JSON, Route},
};
use schemars::{Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

pub fn describe(routes: &[Route]) -> Value {
    let mut schemas = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .into_generator();
    let mut paths = json!({});
    for route in routes {
        let method = if route.body.is_some() { "post" } else { "get" };
        paths[&route.path][method] = operation(route, &mut schemas);
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Jobsheet", "version": env!("CARGO_PKG_VERSION") },
        "paths": paths,
        "security": [{ "token": [] }],
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": schemas.take_definitions(true),
        },
    })
}

fn operation(route: &Route, schemas: &mut SchemaGenerator) -> Value {
    let mut parameters = Vec::from_iter(path_parameters(&route.path));
    if let Some(query) = route.query {
        parameters.extend(query_parameters(&query(schemas)));
    }
    let mut operation = json!({
        "operationId": route.name,
        "summary": route.summary,
        "responses": {
            "200": {
                "description": "Success",
                "content": content(route.media_type, (route.reply)(schemas)),
            },
            "default": {
                "description": "A problem",
                "content": content(PROBLEM_JSON, schemas.subschema_for::<ProblemDetails>()),
            },
        },
    });
    if let Some(body) = route.body {
        let content = content(JSON, body(schemas));
        operation["requestBody"] = json!({ "required": true, "content": content });
        let key = json!({ "type": "string", "minLength": 1, "maxLength": KEY_CHARS });
        parameters
            .push(json!({ "name": KEY_HEADER, "in": "header", "required": true, "schema": key }));
    }
    if route.is_public {
        operation["security"] = json!([]);
    }
    operation["parameters"] = parameters.into();
    operation
}

fn content(media_type: &str, schema: Schema) -> Value {
    json!({ media_type: { "schema": schema } })
}

fn path_parameters(path: &str) -> impl Iterator<Item = Value> {
    let segments = path.split('/');
    let names = segments.filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let schema = json!({ "type": "string" });
    names.map(move |name| json!({ "name": name, "in": "path", "required": true, "schema": schema }))
}

fn query_parameters(query: &Schema) -> impl Iterator<Item = Value> {
    let fields = query.get("properties").and_then(Value::as_object);
    let fields = fields.into_iter().flatten();
    fields.map(|(name, schema)| json!({ "name": name, "in": "query", "schema": schema }))
}
