import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import FrameStackObservation
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from support import DOWN, ID, RIGHT, UP

from labyrinth_gym import LabyrinthVectorEnv

SMALL = {"maze": "kruskal", "width": 3, "height": 3, "braid": 0.5, "max_steps": 12}


def native_and_sync(count, mode=AutoresetMode.NEXT_STEP, **options):
    native = gymnasium.make_vec(ID, count, autoreset_mode=mode, **options)
    assert isinstance(native, LabyrinthVectorEnv)
    return native, gymnasium.make_vec(ID, count, "sync", {"autoreset_mode": mode}, **options)


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), f"{ours}\n{theirs}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["walls", "map", "text"])
@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_equals_gymnasiums_own_vector_of_single_environments(mode, observation):
    native, sync = native_and_sync(7, mode, observation=observation, render_mode="ansi", **SMALL)
    for name in ["observation_space", "action_space", "single_observation_space", "metadata"]:
        assert getattr(native, name) == getattr(sync, name)
    assert_same(native.reset(seed=5), sync.reset(seed=5))
    wins = losses = 0
    for actions in np.random.default_rng(1).integers(4, size=(200, 7)):
        result = native.step(actions)
        assert_same(result, sync.step(actions))
        assert result[0] in native.observation_space
        wins, losses, has_ended = wins + result[2].sum(), losses + result[3].sum(), result[2] | result[3]
        if mode is AutoresetMode.DISABLED and has_ended.any():
            ours, theirs = (
                DictInfoToList(it).reset(options={"reset_mask": has_ended}) for it in (native, sync)
            )
            assert_same(ours, theirs)
    assert min(wins, losses) > 20
    assert native.render() == sync.render()
    assert_same(native.reset(), sync.reset())
    assert_same(native.reset(seed=[3, None, 3, 0, 1, 2, 9]), sync.reset(seed=[3, None, 3, 0, 1, 2, 9]))


@pytest.mark.parametrize(
    ("settings", "wrappers"),
    [
        ({}, []),
        ({"context": "spawn"}, []),
        ({"shared_memory": False}, []),
        ({}, [lambda env: FrameStackObservation(env, 2)]),
    ],
)
def test_an_asynchronous_vector_returns_the_sentences(settings, wrappers):
    options = {"wrappers": wrappers, "observation": "text", **SMALL}
    envs, sync = (
        gymnasium.make_vec(ID, 2, "async", settings, **options),
        gymnasium.make_vec(ID, 2, "sync", **options),
    )
    actions = np.random.default_rng(1).integers(4, size=(30, 2))
    ours, theirs = ([it.reset(seed=5)[0], *(it.step(each)[0] for each in actions)] for it in (envs, sync))
    envs.close()
    assert "You wake up" in str(ours[0])
    assert ours == theirs


def test_a_pickle_goes_on_with_the_same_games():
    envs = gymnasium.make_vec(ID, 5, observation="map", **SMALL)
    envs.reset()
    earlier, later = np.random.default_rng(1).integers(4, size=(2, 50, 5))
    for actions in earlier:
        envs.step(actions)
    clone = pickle.loads(pickle.dumps(envs))
    for actions in later:
        assert_same(clone.step(actions), envs.step(actions))


def test_thousands_of_games_under_a_wrapper(small_maze):
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 5000, maze_file=small_maze))
    envs.reset()
    for action in [UP, RIGHT, DOWN, RIGHT]:
        *_, infos = envs.step(np.full(10_000, action, np.uint8)[::2])
    assert infos["episode"]["r"].tolist() == [-4] * 5000


def test_without_a_seed_the_games_differ_and_can_be_repeated():
    envs, again = (LabyrinthVectorEnv(3, render_mode="ansi") for _ in range(2))
    envs.reset()
    again.reset(seed=envs.np_random_seed)
    assert len(set(envs.render())) == 3
    assert envs.render() == again.render()


def test_a_bad_call_is_refused_and_changes_nothing(small_maze):
    envs = LabyrinthVectorEnv(2, maze_file=small_maze, max_steps=2, autoreset_mode="Disabled")
    with pytest.raises(ResetNeeded):
        envs.step([UP, UP])
    with pytest.raises(ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})
    envs.reset(seed=[None, 1])
    for actions in [[RIGHT], [RIGHT, 4], [RIGHT, -1], [1.0, 1.0], [[RIGHT, RIGHT]], RIGHT]:
        with pytest.raises(ValueError, match="action"):
            envs.step(actions)
    for arguments in [{"seed": [1]}, {"seed": -1}, {"seed": 2**64 - 1}, {"options": {"reset_mask": [1, 0]}}]:
        with pytest.raises(ValueError, match=r"seed|reset_mask"):
            envs.reset(**arguments)
    assert envs.step([RIGHT, UP])[4]["steps"].tolist() == [1, 0]
    envs.step([UP, UP])
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(ResetNeeded, match="environment 1 has ended"):
        envs.step([RIGHT, UP])
    assert envs.reset(options={"reset_mask": np.array([False, True])})[1]["steps"].tolist() == [0, 0]


def test_too_many_or_too_large_observations_are_refused():
    with pytest.raises(ValueError, match="num_envs"):
        LabyrinthVectorEnv(0)
    with pytest.raises(ValueError, match="smaller radius"):
        LabyrinthVectorEnv(4096, observation="map", width=200, height=200)
