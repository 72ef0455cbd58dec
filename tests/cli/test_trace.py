def test_trace_gives_the_next_item_of_an_irt_model_and_says_what_it_left_out(run, data, file, tmp_path):
    model = tmp_path / "model.json"
    run("fit", data / "responses/lsat6.csv", "--model", "2pl", "-o", model)
    log = file("log.csv", "user_id,item_id,correct\nana,Item1,1\nana,Item1,0\n")
    arguments = ["trace", "--answers", log, "--model", model]
    learner = run(*arguments, "--json").json["learners"][0]
    assert (learner["id"], learner["answered"], learner["next_item"]) == ("ana", 1, "Item3")
    _, out, err = run(*arguments)
    assert "ask Item3 next" in out and "only the first counts" in err
    assert run(*arguments, "--now", "2024-01-01").status == 2
