//! Every limit that a rule file or an input can meet. `docs/limits.md` lists them for users.

/// Bytes in one rule file.
pub const FILE_BYTES: usize = 256 * 1024;
/// Brackets, blocks and conditionals inside one another. The parser recurses on each.
pub const NESTING: usize = 48;
/// Operators in one chain, clauses in one comprehension, atoms in one pattern and `let`s in one
/// block: each deepens a tree that later phases walk recursively.
pub const CHAIN: usize = 200;
/// Errors reported for one rule file. Later ones are often caused by the first few.
pub const ERRORS: usize = 20;
/// Expressions checked in one pass over a file, counting each version of each `def`.
pub const CHECKED_EXPRESSIONS: usize = 500_000;
/// Files in one line of `extends`.
pub const EXTENDS_DEPTH: usize = 16;
/// Versions of all `def`s together; each is checked once for each list of argument types.
pub const INSTANCES: usize = 4096;
/// `def`s that are being checked at once, each for the sake of the one before.
pub const DEF_CHAIN: usize = 200;
/// Depth of one checked expression.
pub const EXPRESSION_DEPTH: usize = 1000;
/// Parts of one type, such as the lists and tuples in a list of tuples.
pub const TYPE_PARTS: usize = 64;
/// Pieces, with each player's of every kind. A cell's piece fits in a byte, and each costs a bit plane.
pub const PIECES: usize = 64;
/// Cells that one move may choose.
pub const MOVE_CELLS: usize = 4;
/// The weight of one outcome of chance, so that the total of them all fits in a word.
pub const WEIGHT: i64 = 1_000_000_000;
/// Cells on a board whose holes or names the checker has to work out: 256 by 256.
pub const CELLS_WITH_FORM: usize = 1 << 16;
/// Cells on a board: 4096 by 4096.
pub const CELLS: usize = 1 << 24;
/// Cells on a board with layers, for which the kernels need up to three times the room.
pub const CELLS_IN_LAYERS: usize = CELLS / 4;
/// Layers of a board, and rows in each.
pub const LAYERS: i64 = 2048;
/// Largest layer, row or offset in either on such a board.
pub const COORDINATE_IN_LAYERS: i64 = 4095;
/// Largest row, column or offset, so that the sum of two never overflows 32 bits.
pub const COORDINATE: i64 = 1 << 29;
/// Largest radius or side of a shape.
pub const SHAPE_SIDE: i64 = 1 << 20;
/// Items in one collection, or bytes in one text.
pub const ITEMS: usize = 1 << 24;
/// The cells that `fillings` fills, times the values that each may take.
pub const CHOICES: usize = 1 << 20;
/// Searches for fillings inside one another. Each has a solver, which reserves megabytes.
pub const SEARCH_DEPTH: usize = 64;
/// Calls of a `def` inside one another.
pub const CALL_DEPTH: usize = 2_000_000;
/// The same for the reference engine, which needs the native stack. In WebAssembly that cannot grow.
pub const REFERENCE_CALL_DEPTH: usize = if cfg!(target_family = "wasm") { 500 } else { 25_000 };
/// Bytes that the command or the playground may hold while rules run.
pub const MEMORY: usize = if cfg!(target_family = "wasm") { 1 << 30 } else { 2 << 30 };
/// Bytes in one word of an input, such as a flat grid.
pub const WORD_BYTES: usize = 4 * CELLS;
/// Units of work for one case or one move, unless `--budget` says otherwise.
pub const WORK: u64 = 500_000_000;
/// Units of work for one value that the checker needs, such as an option's default.
pub const CONSTANT_WORK: u64 = 50_000_000;
/// The room for one generated case, of which a cell of a grid takes 2.
pub const CASE_ROOM: usize = 2 * CELLS;
/// The same for all the cases of a generated input that is held whole.
pub const INPUT_ROOM: usize = 4 * CASE_ROOM;
/// Bytes in a generated folder of tests, which is held whole until it is sorted.
pub const SUITE_BYTES: usize = 1 << 30;
/// A file that is validated, judged or formatted, and so is held whole.
pub const WHOLE_FILE_BYTES: u64 = 256 << 20;
/// A file of game records, a position, or the input that `compare` answers twice.
pub const RECORD_FILE_BYTES: u64 = 1 << 30;
/// The actions of a game in a batch, and those kept for a list of values that changes in play.
pub const ACTIONS: usize = 1 << 24;
pub const FEWEST_VALUE_ACTIONS: usize = 64;
/// Moves of chance in a row, in a batch.
pub const THROWS: usize = 100_000;
/// Cells on a board that the playground draws: 64 by 64.
pub const SHOWN_CELLS: usize = 1 << 12;
