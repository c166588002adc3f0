//! The OpenAPI description. Its schemas come from the wire types.

use labyrinth_maze::Direction;
use labyrinth_protocol::{
    MAX_STEPS_HEADER, MAX_WALK, PLAYER_HEADER, Reply, Score, SessionCreated, SessionRequest, Survey,
};
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::player::MAX_NAME_CHARS;

#[derive(OpenApi)]
#[openapi(
    info(title = "Labyrinth", description = "Find the treasure in as few steps as you can."),
    components(schemas(Reply, Score, SessionCreated, SessionRequest, Survey))
)]
struct Schemas;

pub(super) fn description() -> Value {
    let mut document = json!(Schemas::openapi());
    let paths = &mut document["paths"];
    for (route, operation) in game_operations() {
        let mut in_session = operation.clone();
        let id = parameter("id", json!({ "type": "string" }));
        in_session["parameters"] =
            operation["parameters"].as_array().into_iter().flatten().cloned().chain([id]).collect();
        in_session["responses"]["404"] = body("The session has ended or expired", "Reply");
        paths[route] = json!({ "get": operation });
        paths[format!("/sessions/{{id}}{route}")] = json!({ "get": in_session });
    }
    paths["/awake"]["get"]["parameters"] = json!([{
        "name": PLAYER_HEADER,
        "in": "header",
        "description": "Your name, for records and spectators",
        "schema": { "type": "string", "maxLength": MAX_NAME_CHARS },
    }]);
    paths["/sessions"] = json!({ "post": {
        "summary": "Open a session of your own",
        "requestBody": body("Anything but a name makes the session practice", "SessionRequest"),
        "responses": {
            "201": body("The session is open", "SessionCreated"),
            "400": body("A setting is unknown or out of range", "Reply"),
            "413": body("The body is too large", "Reply"),
            "429": body("Too many sessions are open", "Reply"),
        },
    }});
    paths["/healthz"] = json!({ "get": { "summary": "Check that the server is up", "responses": { "200": { "description": "It is" } } } });
    document
}

fn game_operations() -> [(&'static str, Value); 6] {
    let moved = json!({
        "200": body("The new room, or victory", "Reply"),
        "400": body("An unknown direction", "Reply"),
        "409": body("A wall, or no game in progress", "Reply"),
    });
    let mut walked = moved.clone();
    walked["414"] = body("Too many moves", "Reply");
    let mut woken = body("The start room", "Reply");
    woken["headers"] =
        json!({ MAX_STEPS_HEADER: { "description": "The step limit", "schema": { "type": "integer" } } });
    let neighbours = json!({
        "summary": "Look at the current room, at no cost",
        "responses": { "200": body("The room and its open directions", "Reply"), "409": body("No game in progress", "Reply") },
    });
    let direction =
        parameter("direction", json!({ "type": "string", "enum": Direction::ALL.map(Direction::name) }));
    let moves =
        parameter("moves", json!({ "type": "string", "pattern": "^[urdl]+$", "maxLength": MAX_WALK }));
    [
        (
            "/awake",
            json!({ "summary": "Begin a game, abandoning any in progress", "responses": { "200": woken } }),
        ),
        (
            "/move/{direction}",
            json!({ "summary": "Take one step", "parameters": [direction], "responses": moved }),
        ),
        (
            "/walk/{moves}",
            json!({ "summary": "Take several steps, up to a wall, the treasure or the limit", "parameters": [moves], "responses": walked }),
        ),
        ("/neighbours", neighbours.clone()),
        ("/neighbors", neighbours),
        ("/done", json!({ "summary": "End the run", "responses": { "200": body("The score", "Score") } })),
    ]
}

fn parameter(name: &str, schema: Value) -> Value {
    json!({ "name": name, "in": "path", "required": true, "schema": schema })
}

fn body(description: &str, schema: &str) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": { "$ref": format!("#/components/schemas/{schema}") } } } })
}
