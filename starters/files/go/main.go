// An Icarus who searches depth first. README.md describes the protocol.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

type message struct {
	Event  string          `json:"event"`
	Survey map[string]bool `json:"survey"`
}

type room struct{ x, y int }

type direction struct {
	name   string
	side   string // Its name in a survey.
	dx, dy int
}

// Clockwise, so the way back is two places further.
var directions = [4]direction{
	{"up", "top", 0, -1},
	{"right", "right", 1, 0},
	{"down", "bottom", 0, 1},
	{"left", "left", -1, 0},
}

func (r room) neighbour(d direction) room {
	return room{r.x + d.dx, r.y + d.dy}
}

// icarus is what he remembers during one game.
type icarus struct {
	here    room
	visited map[room]bool
	wayBack []direction
}

func newIcarus() *icarus {
	return &icarus{visited: map[room]bool{{0, 0}: true}}
}

func (i *icarus) choose(walls map[string]bool) string {
	// To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
	// fmt.Fprintln(os.Stderr, "@room", i.here.x, i.here.y, "orange", len(i.wayBack))

	// A better choice starts here: this takes the first room that he has not seen.
	for index, d := range directions {
		if !walls[d.side] && !i.visited[i.here.neighbour(d)] {
			i.wayBack = append(i.wayBack, directions[(index+2)%4])
			return i.move(d)
		}
	}
	if len(i.wayBack) == 0 {
		return "giveup"
	}
	back := i.wayBack[len(i.wayBack)-1]
	i.wayBack = i.wayBack[:len(i.wayBack)-1]
	return i.move(back)
}

func (i *icarus) move(d direction) string {
	i.here = i.here.neighbour(d)
	i.visited[i.here] = true
	return d.name
}

func main() {
	player := newIcarus()
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var m message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			log.Fatal(err)
		}
		if m.Event == "awake" {
			player = newIcarus()
		}
		if m.Event != "end" {
			fmt.Println(player.choose(m.Survey))
		}
	}
}
