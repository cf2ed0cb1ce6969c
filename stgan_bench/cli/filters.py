"""Which runs `leaderboard` and `runs` read."""

from stgan_bench.io.dialect import Names
from stgan_bench.runner.config import Folder, Settings


class Only(Settings):
    model: Names
    data: Names
    metric: Names


class Sources(Settings):
    output_dir: Folder
    merge: Names
    only: Only
