//! A handler, together with what the OpenAPI document says of it.

use super::ROOT;
use crate::Server;
use axum::{
    handler::Handler,
    routing::{MethodRouter, get, post},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

pub const JSON: &str = "application/json";

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub path: String,
    pub handler: MethodRouter<Server>,
    pub name: &'static str,
    pub summary: &'static str,
    pub is_public: bool,
    pub query: Option<Describe>,
    /// A route that takes a body is a `POST`, and any other is a `GET`.
    pub body: Option<Describe>,
    pub media_type: &'static str,
    pub reply: Describe,
}

impl Route {
    pub fn get<T: 'static>(path: &str, handler: impl Handler<T, Server>) -> Self {
        Self::new(path, get(handler), None)
    }

    pub fn post<B: JsonSchema, T: 'static, H: Handler<T, Server>>(path: &str, handler: H) -> Self {
        let body = SchemaGenerator::subschema_for::<B>;
        Self::new(path, post(handler), Some(body))
    }

    fn new(path: &str, handler: MethodRouter<Server>, body: Option<Describe>) -> Self {
        Self {
            path: format!("{ROOT}{path}"),
            handler,
            name: "",
            summary: "",
            is_public: false,
            query: None,
            body,
            media_type: JSON,
            reply: |_| json_schema!({}),
        }
    }

    pub fn named(mut self, name: &'static str, summary: &'static str) -> Self {
        (self.name, self.summary) = (name, summary);
        self
    }

    pub fn query<Q: JsonSchema>(mut self) -> Self {
        self.query = Some(Q::json_schema);
        self
    }

    pub fn gives<R: JsonSchema>(mut self) -> Self {
        self.reply = SchemaGenerator::subschema_for::<R>;
        self
    }

    pub fn gives_file(mut self, media_type: &'static str) -> Self {
        self.media_type = media_type;
        self
    }

    pub fn public(mut self) -> Self {
        self.is_public = true;
        self
    }
}
