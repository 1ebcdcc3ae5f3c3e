// A Jailbreak solution with one common mistake. Try: jailbreak stress examples/wrong.cpp
#include <algorithm>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

std::vector<int> distances(const std::string &map, int width, int source) {
    std::vector<int> distance(map.size(), -1);
    std::deque<int> queue{source};
    distance[source] = 0;
    while (!queue.empty()) {
        int at = queue.front();
        queue.pop_front();
        for (int to : {at - width, at + width, at - 1, at + 1}) {
            if (to < 0 || to >= int(map.size()) || map[to] == '*' || distance[to] >= 0) continue;
            distance[to] = distance[at] + (map[to] == '#');
            map[to] == '#' ? queue.push_back(to) : queue.push_front(to);
        }
    }
    return distance;
}

int main() {
    int cases, height, width;
    for (std::cin >> cases; cases-- && std::cin >> height >> width;) {
        std::string edge(width + 2, '.'), map = edge, row;
        while (height-- && std::cin >> row) map += '.' + row + '.';
        map += edge;

        auto a = distances(map, width + 2, map.find('$'));
        auto b = distances(map, width + 2, map.rfind('$'));
        auto outside = distances(map, width + 2, 0);
        int best = map.size();
        for (size_t at = 0; at < map.size(); at++)
            if (a[at] >= 0) best = std::min(best, a[at] + b[at] + outside[at]);
        std::cout << best << '\n';
    }
}
