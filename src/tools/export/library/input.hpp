// Reads an input that is laid out as the rules declare, with any line ends, spaces and commas.
#pragma once

#include "board.hpp"

// All of it, with `\n` for each line end, and then a zero.
std::vector<unsigned char> input;
const unsigned char* ahead = nullptr;

[[noreturn]] inline void bad_input() { fail("the input is not as the rules declare it"); }

inline void load_input() {
    Word size = 0;
    while (size == input.size()) {
        input.resize(2 * size + 65536);
        size += std::fread(&input[size], 1, input.size() - size, stdin);
    }
    auto end = input.begin() + Int(size), kept = std::find(input.begin(), end, '\r');
    for (auto at = kept; at < end; ++at) {
        if (*at != '\r' || at[1] != '\n') *kept++ = *at == '\r' ? '\n' : *at;
    }
    *kept = 0;
    input.erase(kept + 1, input.end());
    bool has_byte_order_mark = size >= 3 && input[0] == 0xEF && input[1] == 0xBB;
    ahead = input.data() + (has_byte_order_mark ? 3 : 0);
}

inline bool more_on_line(bool comma_is_data = false) {
    for (; *ahead && *ahead != '\n'; ++ahead) {
        if (*ahead > ' ' && (*ahead != ',' || comma_is_data)) return true;
    }
    return false;
}

inline bool more_input(bool comma_is_data = false) {
    while (!more_on_line(comma_is_data) && *ahead) ++ahead;
    return *ahead != 0;
}

// Goes on to a line that is not blank, and stays before its indentation.
inline void begin_line() {
    const unsigned char* start = ahead;
    while (!more_on_line() && *ahead) start = ++ahead;
    ahead = start;
}

inline Int read_number() {
    Int number = 0;
    if (!more_input() || !take_number(ahead, &input.back(), number)) bad_input();
    return number;
}

inline Int read_count(Int count) {
    if (count < 0) bad_input();
    return count;
}

// Turns that read nothing would go on for ever.
inline void count_turn(Int& turns) {
    if (++turns > 1 << 24) bad_input();
}

inline Text read_word(bool comma_is_data = false) {
    if (!more_input(comma_is_data)) bad_input();
    const unsigned char* start = ahead;
    while (*ahead > ' ' && (*ahead != ',' || comma_is_data)) ++ahead;
    return text_between(start, ahead);
}

inline Int read_symbol(bool comma_is_data = false) {
    if (!more_input(comma_is_data)) bad_input();
    Int code = symbol(take_letter(ahead, &input.back()));
    skip_variation_selector(ahead, &input.back());
    return code;
}

inline Text read_letter() {
    Text letter;
    write_symbol(letter, read_symbol());
    return letter;
}

inline Text read_line(bool keeps_indentation) {
    if (!keeps_indentation) more_on_line();
    const unsigned char *start = ahead, *end = ahead;
    while (more_on_line(true)) end = ++ahead;
    if (keeps_indentation && start == end) bad_input();
    return text_between(start, end);
}

inline bool comes_next(const Text& text) {
    return more_input() && &input.back() - ahead >= text.size() &&
           std::equal(text.begin(), text.end(), ahead);
}

inline void skip_text(const Text& text) {
    if (!comes_next(text)) bad_input();
    ahead += text.size();
}

// The longest of the words that comes next, even if something touches it.
inline Text read_longest(const List<Text>& words) {
    Text longest;
    for (const Text& word : words) {
        if (word.size() > longest.size() && comes_next(word)) longest = word;
    }
    ahead += longest.size();
    return longest;
}

inline int which_word(const List<Text>& words, const Text& word) {
    const Text* found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) bad_input();
    return int(found - words.begin());
}

inline Int code_of_word(const Text& word) {
    Int code = parse_symbol(word);
    if (code == GAP) bad_input();
    return code;
}

inline Int number_of_word(const Text& word) {
    const unsigned char* at = word.begin();
    Int number = 0;
    if (!take_number(at, word.end(), number) || at != word.end()) bad_input();
    return number;
}

// A name such as `c4`; or `c4.2`, for which the layer is added to the row.
inline Cell cell_of_word(const Text& word) {
    const unsigned char* at = word.begin();
    Int row = 0, col = 0, layer = 1;
    for (; at < word.end() && *at >= 'A' && col < 1 << 24; ++at) col = col * 26 + (*at & 31);
    if (!take_number(at, word.end(), row)) bad_input();
    if (at < word.end() && !take_number(++at, word.end(), layer)) bad_input();
    return make_cell(add(row, multiply(subtract(layer, 1), 1 << 14)), col);
}

inline Cell on_board(Cell cell) {
    if (place_of(cell) < 0) bad_input();
    return cell;
}

// Whether a case comes before the line that has these words.
inline bool comes_before(const List<Text>& closing) {
    const unsigned char* start = ahead;
    for (const Text& word : closing) {
        if (!more_input() || !(read_word() == word)) return ahead = start, true;
    }
    return false;
}

// Whether any case or turn is left. It takes nothing, as a line may need its indentation.
inline bool is_input_left(bool comma_is_data = false) {
    const unsigned char* start = ahead;
    bool is_left = more_input(comma_is_data);
    ahead = start;
    return is_left;
}

// Goes on to the next row of a grid of no declared size, unless a blank line ends it.
inline bool another_row(bool is_first, bool ignores_blank_lines, bool comma_is_data) {
    if (is_first || ignores_blank_lines) return more_input(comma_is_data);
    return *ahead && (++ahead, more_on_line(comma_is_data));
}

// Reads the height and the width of a grid, or measures it if their line is left out.
inline Cell read_optional_size(bool is_last) {
    more_input();
    const unsigned char* start = ahead;
    Cell size{0, 0};
    for (; another_row(size.row == 0, is_last, false); ++size.row) {
        Int words = 0, letters = 0;
        for (; more_on_line(); ++words) letters += count_letters(read_word());
        if (size.row == 0 && words == 2) {
            ahead = start;
            Int rows = read_number();
            return make_cell(rows, read_number());
        }
        size.col = int(words == 1 ? letters : words);
    }
    ahead = start;
    bool is_one_word = size.row == 1 && (read_word(), !more_on_line());
    ahead = start;
    while (is_one_word && size.row * size.row < size.col) ++size.row;
    return is_one_word ? Cell{size.row, size.row} : size;
}

// The rows of all the layers together.
inline int grid_rows() { return (height + layer_rows + 1) / (2 * layer_rows + 1) * layer_rows; }

// Copies the cells of a grid with so many columns onto a field.
inline Field laid_on(Field field, const List<Int>& codes, Cell corner, Int cols) {
    Int* values = field.edit();
    for (int row = 0; row * cols < codes.size(); ++row) {
        Cell first = corner + Cell{row + row / layer_rows * (layer_rows + 1), 0};
        if (place_of(first) < 0 || first.col + cols - 1 > width) bad_input();
        std::copy_n(codes.begin() + row * cols, cols, values + place_of(first));
    }
    return field;
}

// The cell, as the rules know it, with this index in a grid.
inline Cell cell_in_grid(int index, Cell corner, Int cols) {
    int row = int(index / cols);
    return corner + Cell{row % layer_rows + (row / layer_rows << 14), int(index % cols)};
}

// The same for a cell of the board with the gaps.
inline Cell cell_in_layers(Cell cell) {
    int above = (cell.row - 1) / (2 * layer_rows + 1);
    return cell + Cell{above * ((1 << 14) - 2 * layer_rows - 1), 0};
}

inline Region cells_in_layers() {
    Region cells;
    for (int top = 1; top <= height; top += 2 * layer_rows + 1) {
        cells |= block({top, top + layer_rows - 1}, {1, width});
    }
    return cells;
}

int open_brackets = 0;

// The first byte of the next value or bracket in JSON. Outside brackets, a value may have a name.
inline int next_mark() {
    if (!more_input()) bad_input();
    const unsigned char* end = ahead;
    while (*end == '_' || *end == ' ' || unsigned(*end - '0') < 10 || (*end | 32u) - 'a' < 26) {
        ++end;
    }
    if (open_brackets == 0 && end > ahead && *end == '=') {
        ahead = end + 1;
        more_input();
    }
    return *ahead;
}

inline bool bracket_opens() {
    if (next_mark() != '[') return false;
    return ++ahead, ++open_brackets, true;
}

inline bool bracket_closes() {
    if (next_mark() != ']') return false;
    return ++ahead, --open_brackets, true;
}

inline void open_bracket() {
    if (!bracket_opens()) bad_input();
}

inline void close_bracket() {
    if (!bracket_closes()) bad_input();
}

inline Text read_json_word() {
    int quote = next_mark();
    Text word;
    if (quote != '"' && quote != '\'') {
        while (*ahead > ' ' && *ahead != ',' && *ahead != '[' && *ahead != ']') {
            word.push_back(*ahead++);
        }
        if (word.size() == 0) bad_input();
        return word;
    }
    for (++ahead; *ahead != quote; word.push_back(*ahead++)) {
        if (*ahead == '\\') ++ahead;
        if (!*ahead) bad_input();
    }
    return ++ahead, word;
}

// A list of words, or the characters of one word.
inline List<Text> read_json_row() {
    if (!bracket_opens()) return letters_of(read_json_word());
    List<Text> words;
    while (!bracket_closes()) words.push_back(read_json_word());
    return words;
}
