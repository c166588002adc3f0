// Generated from viewer/src/pages by `UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

export type AuditVerdict = { label: string,
/**
 * Whether it cost the entry its rank.
 */
is_finding: boolean,
/**
 * One paragraph each.
 */
details: Array<string>,
/**
 * The last part of what the server printed, if it failed during the audit.
 */
log: string, };

/**
 * What Replay can show.
 */
export type Catalogue = { title: string, warnings: Array<string>, game_sets: Array<GameSet>,
/**
 * The built-in flavours that can play the maze of any game, for comparison.
 */
flavours: Array<string>, };

/**
 * How large the Studio draws a room.
 */
export type Cells = "small" | "medium" | "large";

/**
 * One row of a ranking.
 */
export type Entry = { name: string, rank: number | null,
/**
 * The best and the worst place that luck allows.
 */
rank_range: [number, number] | null,
/**
 * Whether it is a family of a suite, which has no rank.
 */
house: boolean, mean: number | null, ci95: number | null, games: number, unsolved: number,
/**
 * The label of each kind of fault.
 */
faults: Array<string>, audit: AuditVerdict | null,
/**
 * Why it has no rank, in whole sentences.
 */
why_unranked: string | null,
/**
 * Why its games count for no entry of the other side, in words that can follow "because".
 */
why_not_counted: string | null,
/**
 * The commit that was played, for an entry from a repository.
 */
commit: string | null,
/**
 * Such as "0.12 ms", for an outside program.
 */
time_per_move: string | null,
/**
 * The other bots that made exactly the same moves.
 */
same_moves_as: Array<string>, };

export type FlavourGame = { name: string, recording: Recording, };

/**
 * A finished game, and each flavour's game in the same maze. Empty if Daedalus keeps the maze secret.
 */
export type GameComparison = { recording: Recording | null, flavours: Array<FlavourGame>, };

/**
 * All that Replay shows of one game.
 */
export type GameDetail = { recording: Recording, steps: GameSteps, cost: number | null,
/**
 * Whether this is a walk through all rooms, which ends in the last new room and not at a treasure.
 */
all_rooms?: boolean,
/**
 * What went wrong, if the outcome does not say it.
 */
fault?: string,
/**
 * Other games in the same maze, each as the id of its set and its number.
 */
same_maze?: Array<[number, number]>,
/**
 * What the player wrote down, each with the number of moves before it.
 */
notes?: Array<{ step: number, text: string }>, };

/**
 * The list of one pairing's games. The games themselves are stored in chunks.
 */
export type GameIndex = { rows: Array<GameRow>,
/**
 * The number of the first game in each chunk.
 */
chunk_starts: Array<number>, };

/**
 * One line in the list of games.
 */
export type GameRow = { game: number,
/**
 * Unknown if Daedalus spoilt the game.
 */
cost: number | null, solved: boolean, };

/**
 * The games of one player in a record, or of one pairing in a tournament. Addresses call its id `run`.
 */
export type GameSet = { id: number, player: string, daedalus: string | null, games: number, mean: number | null, ci95: number | null, };

/**
 * Where the steps of one game went.
 */
export type GameSteps = { new_rooms: number,
/**
 * Those of the new rooms in which this Daedalus never hides the treasure.
 */
ruled_out_rooms: number, walking_back: number, bumps: number, detours: Array<StepRange>, };

/**
 * The steps of a game that the page does not have yet.
 */
export type GameUpdate = {
/**
 * Changes when another server takes the port. Its games have the same numbers, but are other games.
 */
server_id: number,
/**
 * Absent once the session has ended.
 */
session: Session | null, game: number,
/**
 * How many steps of the game come before the recording.
 */
from: number,
/**
 * Absent until the game has begun.
 */
recording: Recording | null, };

/**
 * The fields of the form, which together define a maze.
 */
export type MazeChoice = { algorithm: string, width: number, height: number, braid: number,
/**
 * As text, since JavaScript's numbers can't hold every seed.
 */
seed: string, };

export type MazeKindInfo = { name: string, summary: string, };

/**
 * A whole maze, with its start and its treasure.
 */
export type MazeLayout = { width: number, height: number, start: [number, number], treasure: [number, number],
/**
 * One wall digit for each room, row by row.
 */
walls: string, };

/**
 * A file as the page shows it.
 */
export type OpenedFile = { name: string,
/**
 * How many mazes the file holds.
 */
count: number,
/**
 * Absent for a picture that has no grid, too many rooms, or unclear ends.
 */
maze: StudioMaze | null, picture: StudioPicture | null,
/**
 * Lines about the format, the start, the goal and any doubts.
 */
report: Array<string>,
/**
 * The flags of the `maze` command that set the ends that were clicked.
 */
end_flags: string, };

export type Pairing = { id: number, icarus: string, daedalus: string,
/**
 * How it was scored, in a whole sentence. Absent until it is finished.
 */
method: string | null, mean: number | null, ci95: number | null, games: number, solved: number,
/**
 * Further games, which Daedalus spoilt.
 */
void: number, faults: Array<PairingFault>,
/**
 * Whether it counts toward the rank of its bot.
 */
counted: boolean,
/**
 * Why it was not played, if one side never started.
 */
not_played: string | null, };

export type PairingFault = { side: "icarus" | "daedalus", label: string, text: string, };

/**
 * The last part of what each program of a pairing printed.
 */
export type PairingLogs = { icarus: string, daedalus: string, };

/**
 * The moves of a game, with either the whole maze or only the walls that Icarus saw.
 */
export type Recording = {
/**
 * One letter for each move: `u`, `r`, `d` or `l`.
 */
moves: string,
/**
 * One wall digit for the room before the first move, and one after each move except a winning one.
 */
seen?: string, maze?: MazeLayout, max_steps: number,
/**
 * Unknown while there are more moves to come.
 */
outcome: string | null, };

export type Score = { games: number, solved: number, mean: number | null, ci95: number | null, };

export type Session = { number: number, name: string, practice: boolean,
/**
 * Whether its player has finished.
 */
done: boolean,
/**
 * The number of its latest game, or 0 before the first.
 */
game: number,
/**
 * The time since its latest request.
 */
silent_seconds: number, score: Score, };

export type SessionList = {
/**
 * How many sessions are open. The list may be shorter.
 */
open: number, totals: Score, sessions: Array<Session>, };

export type Standings = { title: string, complete: boolean,
/**
 * Whether a run is going on. Always false on a published site.
 */
running: boolean, outdated: boolean, icarus: Array<Entry>, daedalus: Array<Entry>, pairings: Array<Pairing>, };

/**
 * A part of a game, and the steps lost in it.
 */
export type StepRange = { from: number, to: number, cost: number, };

export type StudioMaze = { width: number, height: number, walls: string, start: [number, number], goals: Array<[number, number]>,
/**
 * `None` if no goal can be reached.
 */
solution: string | null,
/**
 * Without the wall tiles of a tile grid.
 */
rooms: number, dead_ends: number, };

/**
 * A picture from another program, with the route to draw on it.
 */
export type StudioPicture = { size: [number, number],
/**
 * How many of its pixels stand for one pixel of the file.
 */
scale: number,
/**
 * Empty if there is no route.
 */
route: Array<[number, number]>, route_width: number, route_colour: [number, number, number],
/**
 * Absent without a grid or without a route.
 */
steps: number | null, };

/**
 * What the page starts with.
 */
export type StudioSettings = {
/**
 * The name and summary of each.
 */
algorithms: Array<[string, string]>, choice: MazeChoice, cells: Cells, solved: boolean, };
