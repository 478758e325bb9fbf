//! Boards as one SVG picture. It brings its own background, so it suits a light or a dark page.
//!
//! - [`grid`]: where the cells lie.
//! - [`sheet`]: a solved puzzle, in place of the usual board.
//! - [`plot`]: the shares of a sweep, which is a picture of its own.

mod grid;
mod plot;
mod sheet;

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use super::Picture;
use super::value::cells_in_line;
use crate::ir::{Cell, Match, PieceId, Pieces, letters, symbol};
use crate::support::sort;
use grid::{CELL, Lattice, rulings};
pub use plot::Plot;
pub use sheet::Sheet;

const MARGIN: usize = 36;
const LINE: usize = 22;
/// About the width of a letter in a caption.
const TITLE_LETTER: usize = 10;
const NOTE_LETTER: usize = 7;
const PANELS_IN_A_ROW: usize = 3;
const CAPTION_LINES: usize = 6;
const CAPTION_LETTERS: usize = 64;

const PAPER: &str = "#fdfcf9";
const BOARD: &str = "#e9e4d6";
const GRID: &str = "#cfc8b4";
const INK: &str = "#24292f";
const FAINT: &str = "#77705f";
const ACCENT: &str = "#e8590c";
const TINT: &str = "#ffd8a8";
const AREA: &str = "#a5d8ff";
const AREA_EDGE: &str = "#1c7ed6";
const WHITE: &str = "#ffffff";
const YELLOW: &str = "#fcc419";
/// Handed out in this order, except that a piece named after a colour gets that one.
const STONES: [(&str, &str); 8] = [
    ("black", INK),
    ("white", WHITE),
    ("red", "#c92a2a"),
    ("green", "#2b8a3e"),
    ("blue", "#1864ab"),
    ("purple", "#862e9c"),
    ("yellow", YELLOW),
    ("brown", "#7f5539"),
];

/// One board. Its `marked` cells are ringed, and its `offered` cells shaded as an area.
pub struct Panel<'p> {
    pub picture: Picture<'p>,
    pub lines: &'p [Match],
    /// Cells to mark with a dot.
    pub dotted: &'p [usize],
    /// A solved puzzle, which is drawn in place of the picture's board and marks.
    pub sheet: Option<&'p Sheet>,
    pub title: &'p str,
    pub note: &'p str,
}

pub fn svg(panels: &[Panel]) -> String {
    let (mut body, mut width, mut top) = (String::new(), 0, 0);
    for row in panels.chunks(PANELS_IN_A_ROW) {
        let (mut left, mut tallest) = (0, 0);
        for panel in row {
            let (x, y) = (left + MARGIN, top + MARGIN);
            body += &format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", panel.draw());
            (left, tallest) = (left + panel.width(), tallest.max(panel.height()));
        }
        (width, top) = (width.max(left), top + tallest);
    }
    let titles: Vec<&str> = panels.iter().map(|panel| panel.title.trim_end()).collect();
    document(width, top, &shortened(&titles.join("; ").replace('\n', ", ")), &body)
}

fn document(width: usize, height: usize, title: &str, body: &str) -> String {
    let title = escaped(title);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\">\n\
         <title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"10\" fill=\"{PAPER}\"/>\n{body}</svg>\n"
    )
}

impl Panel<'_> {
    fn lattice(&self) -> Lattice<'_> {
        Lattice::new(self.picture.size, self.picture.form)
    }

    /// Each line, and whether it belongs to the title.
    fn caption(&self) -> Vec<(String, bool)> {
        let mut title: Vec<&str> = self.title.lines().collect();
        if title.len() > CAPTION_LINES {
            title.splice(CAPTION_LINES - 1.., ["…"]);
        }
        let title = title.into_iter().map(|line| (shortened(line), true));
        title.chain(self.note.lines().map(|line| (shortened(line), false))).collect()
    }

    fn width(&self) -> usize {
        let letter = |is_title| if is_title { TITLE_LETTER } else { NOTE_LETTER };
        let text = self.caption().iter().map(|(line, title)| line.width() * letter(*title)).max();
        self.lattice().width().max(text.unwrap_or(0)) + 2 * MARGIN
    }

    fn height(&self) -> usize {
        self.lattice().height() + self.caption().len() * LINE + MARGIN + CELL
    }

    fn draw(&self) -> String {
        let Picture { pieces, size, .. } = self.picture;
        let height = self.lattice().height();
        let mut out = match self.sheet.filter(|_| self.lattice().is_plain()) {
            Some(sheet) => sheet.draw(pieces, size) + &self.headings(),
            None => self.board(),
        };
        for (index, (line, is_title)) in self.caption().iter().enumerate() {
            let (weight, fill) = if *is_title { ("bold", INK) } else { ("normal", FAINT) };
            let (y, font) = (height + 6 + (index + 1) * LINE, if *is_title { 15 } else { 13 });
            out += &format!(
                "<text y=\"{y}\" font-size=\"{font}\" font-weight=\"{weight}\" fill=\"{fill}\">\
                 {}</text>\n",
                escaped(line)
            );
        }
        out
    }

    fn board(&self) -> String {
        let (Picture { pieces, size, form, codes, marked, offered, .. }, lattice) =
            (self.picture, self.lattice());
        let (width, height) = (lattice.width(), lattice.height());
        let (mut out, lines) = if lattice.is_plain() {
            (
                format!("<rect width=\"{width}\" height=\"{height}\" fill=\"{BOARD}\"/>\n"),
                rulings(size),
            )
        } else {
            let cells: Vec<usize> = form.cells(size).filter_map(|cell| size.index(cell)).collect();
            (path(&lattice.shapes(&cells), &format!("fill=\"{BOARD}\"")), lattice.shapes(&cells))
        };
        let unfilled = if lattice.is_plain() { "" } else { "fill=\"none\" " };
        out += &path(&lattice.shapes(offered), &format!("fill=\"{AREA}\""));
        // Within an area, a stone's ring is enough.
        let (stones, area) =
            (stones(pieces), sort::gathered::<BTreeSet<usize>, _>(offered.iter().copied()));
        let is_bare =
            |cell: usize| pieces.with_code(codes[cell]).and_then(|id| stones[id]).is_none();
        let needs_tint = |&cell: &usize| is_bare(cell) || !area.contains(&cell);
        let tinted: Vec<usize> = marked.iter().copied().filter(needs_tint).collect();
        out += &path(&lattice.shapes(&tinted), &format!("fill=\"{TINT}\""));
        out += &path(&lines, &format!("{unfilled}stroke=\"{GRID}\""));
        let floors =
            (1..size.layers).map(|layer| format!("M0 {}h{width}", layer * size.rows() * CELL));
        out += &path(&floors.collect::<String>(), &format!("stroke=\"{INK}\" stroke-width=\"3\""));
        let edge = format!(
            "{unfilled}stroke=\"{AREA_EDGE}\" stroke-width=\"2\" stroke-linecap=\"square\""
        );
        out += &path(&lattice.outline(offered), &edge);
        out += &self.headings();
        out += &self.pieces();
        out += &self.marks();
        out
    }

    fn headings(&self) -> String {
        let (Picture { size, form, naming, .. }, lattice) = (self.picture, self.lattice());
        let mut out = format!("<g font-size=\"11\" fill=\"{FAINT}\" text-anchor=\"middle\">");
        let labels = form.column_labels(naming, size);
        for (at, label) in &labels {
            let (x, y) = lattice.centre(*at);
            out += &format!(
                "<text x=\"{x}\" y=\"{}\">{label}</text>",
                y + if form.is_hex { 4 } else { 6 }
            );
        }
        for row in 1..=size.height as i32 {
            let is_bare = |cell: &Cell| {
                form.is_hex && form.is_hole(*cell) && labels.iter().all(|(at, _)| at != cell)
            };
            let bare = (1..=size.width as i32).map(|col| Cell::new(row, col)).take_while(is_bare);
            let (x, y) = lattice.centre(bare.last().unwrap_or(Cell::new(row, 0)));
            let (above, own) = size.cell((row as usize - 1) * size.width).in_layer();
            let label = match size.has_layers() {
                true => format!("{}.{}", naming.row_label(size, own.row), above + 1),
                false => naming.row_label(size, row),
            };
            out += &format!("<text x=\"{}\" y=\"{}\">{label}</text>", x + 1, y + 4);
        }
        out + "</g>\n"
    }

    /// Players are plain stones. Other pieces bear their letters, unless there is only one kind.
    fn pieces(&self) -> String {
        let (Picture { pieces, size, form, codes, .. }, lattice) = (self.picture, self.lattice());
        let (letters, stones) = (letters(pieces), stones(pieces));
        let mut out = "<g font-size=\"13\" text-anchor=\"middle\">\n".to_owned();
        for (index, &code) in
            codes.iter().enumerate().filter(|(at, _)| !form.is_hole(size.cell(*at)))
        {
            let (piece, (x, y)) = (pieces.with_code(code).unwrap_or(0), lattice.centre_at(index));
            let text = letters[piece].map_or_else(|| symbol::text(code), String::from);
            let stone = stones[piece];
            if let Some(fill) = stone {
                out += &format!(
                    "<circle cx=\"{x}\" cy=\"{y}\" r=\"11\" fill=\"{fill}\" stroke=\"{INK}\"/>\n"
                );
            }
            let is_alone = pieces.all.len() == 2 && !pieces.have_ranges();
            let is_plain = stone.is_some() && (is_alone || pieces.players.contains(&piece));
            if !is_plain && (piece != 0 || text != ".") {
                let fill = if matches!(stone, None | Some(WHITE | YELLOW)) { INK } else { PAPER };
                let font = (44 / text.width().max(1)).clamp(2, 13);
                let font = if font < 13 { format!(" font-size=\"{font}\"") } else { String::new() };
                out += &format!(
                    "<text x=\"{x}\" y=\"{}\" fill=\"{fill}\"{font}>{}</text>\n",
                    y + 4,
                    escaped(&text)
                );
            }
        }
        out + "</g>\n"
    }

    fn marks(&self) -> String {
        let (Picture { pieces, size, codes, marked, .. }, lattice) = (self.picture, self.lattice());
        let circle = |index: usize, style: &str| {
            let (x, y) = lattice.centre_at(index);
            format!("<circle cx=\"{x}\" cy=\"{y}\" {style}/>\n")
        };
        let stones = stones(pieces);
        let is_stone = |&&index: &&usize| {
            pieces.with_code(codes[index]).is_some_and(|id| stones[id].is_some())
        };
        let ring = format!("r=\"12\" fill=\"none\" stroke=\"{ACCENT}\" stroke-width=\"3\"");
        let mut out: String = marked.iter().filter(is_stone).map(|&i| circle(i, &ring)).collect();
        let segment = |&found: &Match| {
            let end = cells_in_line(found).last().unwrap_or(found.start);
            let centre = |cell| lattice.centre_at(size.index(cell).unwrap_or(0));
            let [(x, y), (to_x, to_y)] = [found.start, end].map(centre);
            format!("M{x} {y}L{to_x} {to_y}")
        };
        let stroke = format!(
            "stroke=\"{ACCENT}\" stroke-width=\"4\" stroke-linecap=\"round\" opacity=\"0.7\""
        );
        out += &path(&self.lines.iter().map(segment).collect::<String>(), &stroke);
        let dot = format!("r=\"4\" fill=\"{AREA_EDGE}\" stroke=\"{PAPER}\"");
        out.extend(self.dotted.iter().map(|&index| circle(index, &dot)));
        out
    }
}

/// Each piece's colour, which is its owner's. The first is the ground, and one with several codes shows only its code.
pub fn stones(pieces: &Pieces) -> Vec<Option<&'static str>> {
    let is_named = |colour: &str| pieces.all.iter().any(|piece| piece.name == colour);
    let unclaimed = STONES.iter().filter(|(colour, _)| !is_named(colour));
    let mut spare = unclaimed.chain(STONES.iter().cycle());
    let is_stone = |id: &PieceId| *id != 0 && pieces.all[*id].code().is_some();
    let others = (0..pieces.all.len()).filter(|&id| pieces.owner(id).is_none());
    let mut stones = vec![None; pieces.all.len()];
    for id in pieces.players.iter().copied().chain(others.filter(is_stone)) {
        let own = STONES.iter().find(|(colour, _)| *colour == pieces.all[id].name);
        stones[id] = own.or_else(|| spare.next()).map(|(_, fill)| *fill);
    }
    (0..pieces.all.len()).map(|id| stones[pieces.owner(id).unwrap_or(id)]).collect()
}

fn path(data: &str, style: &str) -> String {
    if data.is_empty() { String::new() } else { format!("<path d=\"{data}\" {style}/>\n") }
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(CAPTION_LETTERS) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.to_owned(),
    }
}

/// XML has no way at all to write most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace('\t', " ");
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "?");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
