_task_: mobility
_offline_: toy_od
weekdays: []  # such as [sat,sun]; empty means all
months: []  # such as [6,7,8]
