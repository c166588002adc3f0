//! The rules and the HTTP server of the Labyrinth game.
