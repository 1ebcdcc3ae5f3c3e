// Checks a Jailbreak input: its format, its limits, and that both prisoners can get out.
#include "../strict.h"

// A flood fill that walls up each cell that it has seen.
bool can_escape(std::vector<std::string> rows, int start_row, int start_column) {
    int height = rows.size(), width = rows[0].size();
    std::vector<std::pair<int, int>> todo{{start_row, start_column}};
    while (!todo.empty()) {
        int row = todo.back().first, column = todo.back().second;
        todo.pop_back();
        if (row < 0 || row == height || column < 0 || column == width) return true;
        if (rows[row][column] == '*') continue;
        rows[row][column] = '*';
        for (int step : {-1, 1}) {
            todo.emplace_back(row + step, column);
            todo.emplace_back(row, column + step);
        }
    }
    return false;
}

int main() {
    for (int cases = read_number(1, 100, '\n'); cases > 0; cases--) {
        int height = read_number(2, 100, ' ');
        int width = read_number(2, 100, '\n');
        std::vector<std::string> rows = read_rows(height, width, ".*#$");
        int prisoners = 0;
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                if (rows[row][column] != '$') continue;
                require(++prisoners <= 2, "a prison has more than two prisoners");
                require(can_escape(rows, row, column), "a prisoner has no way out");
            }
        }
        require(prisoners == 2, "a prison has fewer than two prisoners");
    }
    return read_end();
}
