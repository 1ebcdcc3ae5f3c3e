// A right solution to Algospot. The tests put their own lines in place of the two marks.
#include <deque>
#include <iostream>
#include <string>
#include <vector>
// GLOBAL

int main() {
    int width, height;
    std::cin >> width >> height;
    std::string maze, row;
    while (std::cin >> row) maze += row + '*';
    // LOCAL
    std::vector<int> walls(maze.size(), -1);
    walls[0] = 0;
    for (std::deque<int> queue{0}; !queue.empty();) {
        int at = queue.front();
        queue.pop_front();
        for (int to : {at - width - 1, at + width + 1, at - 1, at + 1}) {
            if (to < 0 || to >= int(maze.size()) || maze[to] == '*' || walls[to] >= 0) continue;
            walls[to] = walls[at] + (maze[to] == '1');
            maze[to] == '1' ? queue.push_back(to) : queue.push_front(to);
        }
    }
    std::cout << walls[maze.size() - 2] << '\n';
}
