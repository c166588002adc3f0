// The end of a person's game: how the built-in flavours play the same maze.

import { byId, choiceRow, make, meter, replaceKeepingFocus } from "viewer/dom.js";
import { formatNumber } from "viewer/format.js";
import { Game } from "viewer/game.js";
import { nameLabel } from "viewer/layout.js";

/** @import { GameComparison } from "viewer/api.js" */

/** @typedef {{ name: string, game: Game }} Player */

const YOU = "You";

/** @param {Player} player A loss is worse than a win on the very last step. */
const costOf = ({ game }) => (game.won ? game.length : game.maxSteps + 1);

/**
 * @param {Game} own
 * @param {GameComparison} comparison
 * @param {(game: Game) => void} onChoose Called at once with the person's own game, in the whole maze if it is known.
 */
export function showResults(own, { recording, flavours }, onChoose) {
  const you = { name: YOU, game: recording ? new Game(recording) : own };
  const bots = flavours.map((bot) => ({ name: bot.name, game: new Game(bot.recording) }));
  const beaten = bots.filter((bot) => costOf(bot) > costOf(you)).length;
  byId("remark").textContent = recording
    ? `You beat ${beaten} of the ${bots.length} built-in flavours. Choose one to see its route. One game is mostly luck.`
    : "Daedalus keeps his own mazes secret, unless he is started with --reveal.";

  const players = [you, ...bots].sort((one, other) => costOf(one) - costOf(other));
  const longestWin = Math.max(1, ...players.filter(({ game }) => game.won).map(costOf));
  /** @param {Player} chosen */
  function choose(chosen) {
    const rows = players.map((player) => {
      const { won } = player.game;
      const cells = [
        nameLabel(player.name),
        meter(Math.min(costOf(player) / longestWin, 1), won),
        make("span", "value", won ? formatNumber(costOf(player)) : "lost"),
      ];
      return choiceRow(cells, player === chosen, () => choose(player));
    });
    replaceKeepingFocus(byId("players"), rows);
    onChoose(chosen.game);
  }
  choose(you);
}
