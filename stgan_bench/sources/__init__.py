"""What a file or a simulator holds: typed, read once, and not yet split. A task splits and batches it.

A data set's YAML file names a reader, whose arguments are its settings. Every row and column of a user's file is either
used, or counted in `facts` with the reason. Where two readings are possible, the reader refuses and names the setting.
"""

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class Source:
    facts: dict[str, str] = field(default_factory=dict)  # how it was understood, a line for each heading
    own: bool = False  # a user's, and so private
