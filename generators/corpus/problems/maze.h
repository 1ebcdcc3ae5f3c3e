#include <algorithm>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

const int UNREACHED = 1000000;

// The rows one after another, so the start is the first cell and the goal is the last.
struct Maze {
    int width = 0;
    std::string cells;

    int size() const { return cells.size(); }
    int cost(int at) const { return cells[at] == '1'; }

    std::vector<int> neighbours(int at) const {
        std::vector<int> found;
        if (at >= width) found.push_back(at - width);
        if (at % width > 0) found.push_back(at - 1);
        if (at % width < width - 1) found.push_back(at + 1);
        if (at + width < size()) found.push_back(at + width);
        return found;
    }
};

// Starts from 0 walls on the first cell, and finds the fewest walls to break for every other.
void search(const Maze &maze, std::vector<int> &walls);

int main() {
    Maze maze;
    int height;
    std::cin >> maze.width >> height;
    for (std::string row; height-- > 0 && std::cin >> row;) maze.cells += row;
    std::vector<int> walls(maze.size(), UNREACHED);
    walls[0] = 0;
    search(maze, walls);
    std::cout << walls.back() << '\n';
}
