"""`etl status` where only watchers are set up."""


def test_status_follows_the_watchers(logs, report):
    def status(*options):
        run = logs.etl("status", *options)
        return run.code, run.out

    assert status()[0] == 1
    assert "No watcher or tracker has reported yet" in status()[1]

    report([(1, "ios")])
    assert status() == (0, "online: ok\n")
    assert 'etl_load_failed{source="",subject="online"} 0' in status("--format=prometheus")[1]

    report([(2, "ios")], "web-2")
    logs.warehouse.run("update warehouse.online_writers set silent_at = now() where name = 'web-2'")
    assert status()[0] == 1
    assert "may be too low" in status()[1]


def test_status_follows_watchers_that_were_given_their_logs_as_arguments(logs, report):
    report([(1, "ios")])
    del logs.settings["online"]

    run = logs.etl("status")

    assert (run.code, run.out) == (0, "online: ok\n")
