// An Icarus who searches depth first. README.md describes the protocol.

#include <array>
#include <iostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

struct Direction {
    std::string name;
    std::string side;  // Its name in a survey.
    int dx, dy;
};

// Clockwise, so the way back is two places further.
const std::array<Direction, 4> directions{{
    {"up", "top", 0, -1},
    {"right", "right", 1, 0},
    {"down", "bottom", 0, 1},
    {"left", "left", -1, 0},
}};

// The arena's JSON has no spaces around its colons, so this needs no parser.
bool has(const std::string& message, const std::string& key, const std::string& value) {
    return message.find("\"" + key + "\":" + value) != std::string::npos;
}

// What he remembers during one game.
class Icarus {
public:
    std::string choose(const std::string& message) {
        // To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
        // std::cerr << "@room " << x << " " << y << " orange " << way_back.size() << std::endl;

        // A better choice starts here: this takes the first room that he has not seen.
        for (std::size_t index = 0; index < directions.size(); ++index) {
            const Direction& direction = directions[index];
            const bool is_wall = has(message, direction.side, "true");
            if (!is_wall && visited.count({x + direction.dx, y + direction.dy}) == 0) {
                way_back.push_back(directions[(index + 2) % 4]);
                return go(direction);
            }
        }
        if (way_back.empty()) {
            return "giveup";
        }
        const Direction back = way_back.back();
        way_back.pop_back();
        return go(back);
    }

private:
    std::string go(const Direction& direction) {
        x += direction.dx;
        y += direction.dy;
        visited.insert({x, y});
        return direction.name;
    }

    int x = 0, y = 0;
    std::set<std::pair<int, int>> visited{{0, 0}};
    std::vector<Direction> way_back;
};

int main() {
    Icarus icarus;
    for (std::string message; std::getline(std::cin, message);) {
        if (has(message, "event", "\"awake\"")) {
            icarus = Icarus();
        }
        if (!has(message, "event", "\"end\"")) {
            std::cout << icarus.choose(message) << std::endl;  // endl flushes.
        }
    }
}
