// Reads standard input byte for byte. Exit status 42 means valid, and 43 means invalid.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

inline void require(bool holds, const char *rule) {
    if (holds) return;
    std::fprintf(stderr, "invalid input: %s\n", rule);
    std::exit(43);
}

// A number with no sign and no leading zero, and the character that must follow it.
inline int read_number(int least, int most, char end) {
    int number = 0, next = std::getchar();
    require('1' <= next && next <= '9', "a number must start with a digit from 1 to 9");
    for (; '0' <= next && next <= '9'; next = std::getchar()) {
        number = 10 * number + (next - '0');
        require(number <= most, "a number is too large");
    }
    require(number >= least, "a number is too small");
    require(next == end, "one space goes between numbers, and one line feed after the last");
    return number;
}

inline std::vector<std::string> read_rows(int height, int width, const std::string &alphabet) {
    std::vector<std::string> rows(height);
    for (std::string &row : rows) {
        for (int column = 0; column < width; column++) {
            row += static_cast<char>(std::getchar());
            require(alphabet.find(row.back()) != std::string::npos, "a cell is missing or unknown");
        }
        require(std::getchar() == '\n', "a row must end in a line feed after its last cell");
    }
    return rows;
}

inline int read_end() {
    require(std::getchar() == EOF, "nothing may follow the last row");
    return 42;
}
