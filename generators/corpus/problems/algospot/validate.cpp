// Checks an Algospot input: its format, its limits and its two free corners.
#include "../strict.h"

int main() {
    int width = read_number(1, 100, ' ');
    int height = read_number(1, 100, '\n');
    std::vector<std::string> rows = read_rows(height, width, "01");
    require(rows.front().front() == '0', "the top left cell must be 0");
    require(rows.back().back() == '0', "the bottom right cell must be 0");
    return read_end();
}
