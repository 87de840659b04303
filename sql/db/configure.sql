-- Change server settings until the transaction ends, leaving out those that the server lacks.
select set_config(wanted.name, wanted.setting, true) as setting
from json_each_text(:settings::json) as wanted (name, setting)
where current_setting(wanted.name, true) is not null
