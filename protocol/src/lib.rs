//! The wire types of the Labyrinth game.
