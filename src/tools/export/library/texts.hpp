// Texts, which hold UTF-8. What writes one can also write to the output.
#pragma once

#include "lists.hpp"

using Text = List<unsigned char>;

template <class Out, int N>
void write(Out& out, const char (&literal)[N]) {
    for (int i = 0; i + 1 < N; ++i) out.push_back(static_cast<unsigned char>(literal[i]));
}

template <class Out>
void write_text(Out& out, const Text& text) {
    for (unsigned char byte : text) out.push_back(byte);
}

template <int N>
Text text_of(const char (&literal)[N]) {
    Text text;
    write(text, literal);
    return text;
}

template <class Out>
void write_number(Out& out, Int number) {
    unsigned char digits[20];
    int count = 0;
    for (Word rest = magnitude(number); count == 0 || rest != 0; rest /= 10) {
        digits[count++] = static_cast<unsigned char>('0' + rest % 10);
    }
    if (number < 0) out.push_back('-');
    while (count > 0) out.push_back(digits[--count]);
}

template <class Out>
void write_symbol(Out& out, Int code) {
    if (code >= LEAST_NUMBER) return write_number(out, code);
    Int letter = code - (GAP + 1);
    int later = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
    Int lead = later > 0 ? 0xFF80 >> later : 0;
    out.push_back(static_cast<unsigned char>(lead | letter >> 6 * later));
    while (later-- > 0) out.push_back(static_cast<unsigned char>(128 | (letter >> 6 * later & 63)));
}

// Takes one character from the bytes up to `end`, and gives its Unicode number.
inline int take_letter(const unsigned char*& at, const unsigned char* end) {
    int letter = *at++;
    int later = (letter >= 0xC0) + (letter >= 0xE0) + (letter >= 0xF0);
    if (later > 0) letter &= 63 >> later;
    for (; later > 0 && at < end; --later) letter = letter << 6 | (*at++ & 63);
    return letter;
}

// Texts of one byte are made only once.
inline Text text_between(const unsigned char* start, const unsigned char* end) {
    static Text single_bytes[256];
    Text longer;
    Text& text = end - start == 1 ? single_bytes[*start] : longer;
    if (text.size() == 0) text.append(start, int(end - start));
    return text;
}

inline List<Text> letters_of(const Text& text) {
    List<Text> letters;
    for (const unsigned char* at = text.begin(); at < text.end();) {
        const unsigned char* start = at;
        take_letter(at, text.end());
        letters.push_back(text_between(start, at));
    }
    return letters;
}

inline Int count_letters(const Text& text) {
    return std::count_if(text.begin(), text.end(), [](int byte) { return (byte & 192) != 128; });
}

inline bool has_part(const Text& text, const Text& part) {
    const unsigned char* found = std::search(text.begin(), text.end(), part.begin(), part.end());
    return part.size() == 0 || found != text.end();
}

inline Text joined(const List<Text>& texts, const Text& separator) {
    Text whole;
    for (int i = 0; i < texts.size(); ++i) {
        if (i > 0) whole += separator;
        whole += texts[i];
    }
    return whole;
}

inline List<Text> split_at(const Text& text, const Text& separator) {
    if (separator.size() == 0) fail("a text cannot be split at an empty one");
    List<Text> parts;
    for (const unsigned char* at = text.begin();; at += separator.size()) {
        const unsigned char* start = at;
        at = std::search(start, text.end(), separator.begin(), separator.end());
        parts.push_back(text_between(start, at));
        if (at == text.end()) return parts;
    }
}

inline bool is_space(int c) {
    return c == ' ' || (c >= 9 && c <= 13) || c == 0x85 || c == 0xA0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
           c == 0x205F || c == 0x3000;
}

inline List<Text> words_of(const Text& text) {
    List<Text> words;
    for (const unsigned char* at = text.begin(); at < text.end();) {
        const unsigned char *start = at, *end = at;
        while (at < text.end() && !is_space(take_letter(at, text.end()))) end = at;
        if (start < end) words.push_back(text_between(start, end));
    }
    return words;
}

// Takes a sign and some digits, unless there are none or too many.
inline bool take_number(const unsigned char*& at, const unsigned char* end, Int& number) {
    bool is_negative = at < end && *at == '-';
    const unsigned char* first = at += at < end && (*at == '-' || *at == '+');
    Word size = 0;
    for (; at < end && *at >= '0' && *at <= '9'; ++at) {
        if (size > Word(MOST) / 10) return false;
        size = size * 10 + Word(*at - '0');
    }
    number = Int(is_negative ? 0 - size : size);
    return at > first && size <= Word(MOST) + is_negative;
}

// An emoji is often pasted with one of these after it.
inline void skip_variation_selector(const unsigned char*& at, const unsigned char* end) {
    if (end - at >= 3 && at[0] == 0xEF && at[1] == 0xB8 && (at[2] | 1) == 0x8F) at += 3;
}

// The code of a whole number or a single character, or else a gap.
inline Int parse_symbol(const Text& text) {
    if (text.size() == 0) return GAP;
    const unsigned char* at = text.begin();
    Int code = symbol(take_letter(at, text.end()));
    skip_variation_selector(at, text.end());
    if (at == text.end()) return code;
    at = text.begin();
    return take_number(at, text.end(), code) && at == text.end() ? number_of(code) : GAP;
}

inline Text name_of_cell(Cell cell) {
    Text name;
    for (int rest = cell.col; rest > 0; rest = (rest - 1) / 26) {
        name.push_back(static_cast<unsigned char>('a' + (rest - 1) % 26));
    }
    name = reversed(name);
    write_number(name, cell.row);
    return name;
}
