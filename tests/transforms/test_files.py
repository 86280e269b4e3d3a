from situs.transforms.io import files


def test_deleting_takes_no_path_for_a_glob(tmp_path):
    for folder in ("run[1]", "run1"):
        files.write_bytes(f"{tmp_path}/{folder}/part", b"rows")
    files.delete([f"{tmp_path}/run[1]/part"])
    assert [file.path for file in files.inside(str(tmp_path))] == [f"{tmp_path}/run1/part"]


def test_a_folder_is_listed_with_its_hidden_files_and_linked_folders(tmp_path):
    for name in ("in[1]/.hidden", "in[1]/deep/er/a", "elsewhere/b"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "in[1]/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in[1]/broken").symlink_to(tmp_path / "nothing")
    found = [file.path for file in files.inside(f"{tmp_path}/in[1]")]
    assert found == [f"{tmp_path}/in[1]/{name}" for name in (".hidden", "deep/er/a", "linked/b")]
    assert files.inside(f"{tmp_path}/elsewhere/b") == files.inside(f"{tmp_path}/nothing") == []
