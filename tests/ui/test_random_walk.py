from tests.ui.walker import Walker, refuse_connections, sample_files


def test_a_short_random_walk_leaves_the_window_equal_to_the_log(ui, log, tmp_path, monkeypatch):
    refuse_connections(monkeypatch)
    monkeypatch.chdir(tmp_path)
    walker = Walker(ui.window, 1, sample_files(tmp_path), tmp_path)
    for _ in range(150):
        walker.act()
    walker.close_dialogs()
    ui.workspace.stop()
    ui.workspace.jobs.stop_all()
    ui.settle()
    assert walker.unexpected == []
    assert ui.record is None or log.load(ui.record.id).graph == ui.graph
