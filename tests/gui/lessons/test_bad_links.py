import pytest

NAMES = (
    "model nested cv score target positive groups order-by test-rows subsample features ignore criteria seed"
)
MORE = "repeats test-share bits-per-weight scale rows noise order data-seed degree data pick cell tab figure"


@pytest.mark.parametrize("value", ["nope", "-1", "nan", "1e999", "99999999999999999999999"])
def test_a_link_that_sets_nonsense_is_refused_and_is_no_fault(student, window, tmp_path, value):
    links = [f"set:{name}={value}" for name in f"{NAMES} {MORE}".split()]
    text = "# Links\n\nSet: data=sine criteria=cv\n\n## Step 1\n\n" + " ".join(
        f"[a]({link})" for link in links
    )
    (path := tmp_path / "links.md").write_text(text)
    student.open_file(path)
    start = window.session.experiment
    for link in links:
        student.click(link)
        if student.dialog is not None:
            student.dialog.accept()
        assert window.session.problem is not None or not window.session.outdated, link
        window.session.start(start)
        student.wait()
