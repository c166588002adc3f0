// An Icarus who searches depth first. README.md describes the protocol.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What he remembers during one game. */
public class Bot {
    /** Clockwise, so the way back is two places further. */
    enum Direction {
        up("top", 0, -1),
        right("right", 1, 0),
        down("bottom", 0, 1),
        left("left", -1, 0);

        /** Its name in a survey. */
        final String side;

        final int dx;
        final int dy;

        Direction(String side, int dx, int dy) {
            this.side = side;
            this.dx = dx;
            this.dy = dy;
        }

        Direction opposite() {
            return values()[(ordinal() + 2) % 4];
        }
    }

    private int x;
    private int y;
    private final Set<List<Integer>> visited = new HashSet<>(Set.of(List.of(0, 0)));
    private final Deque<Direction> wayBack = new ArrayDeque<>();

    String choose(String message) {
        // To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
        // System.err.println("@room " + x + " " + y + " orange " + wayBack.size());

        // A better choice starts here: this takes the first room that he has not seen.
        for (Direction direction : Direction.values()) {
            boolean isWall = has(message, direction.side, "true");
            if (!isWall && !visited.contains(List.of(x + direction.dx, y + direction.dy))) {
                wayBack.push(direction.opposite());
                return go(direction);
            }
        }
        return wayBack.isEmpty() ? "giveup" : go(wayBack.pop());
    }

    private String go(Direction direction) {
        x += direction.dx;
        y += direction.dy;
        visited.add(List.of(x, y));
        return direction.name();
    }

    /** The arena's JSON has no spaces around its colons, so this needs no parser. */
    static boolean has(String message, String key, String value) {
        return message.contains("\"" + key + "\":" + value);
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Bot icarus = new Bot();
        for (String message = input.readLine(); message != null; message = input.readLine()) {
            if (has(message, "event", "\"awake\"")) {
                icarus = new Bot();
            }
            if (!has(message, "event", "\"end\"")) {
                System.out.println(icarus.choose(message));
                System.out.flush();
            }
        }
    }
}
