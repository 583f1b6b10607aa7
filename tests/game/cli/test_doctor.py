import json


def test_a_working_computer_is_ready_and_optional_parts_say_how_to_get_them(mirrorhand):
    report = json.loads(mirrorhand("doctor", "--json").stdout)
    details = {check["subject"]: check["detail"] for check in report["checks"]}
    assert report["ready"]
    assert details["Drawing"].startswith("OpenGL")
    assert "mirrorhand models" in details["Hand networks"]


def test_without_opengl_the_package_to_install_is_named(mirrorhand):
    no_drivers = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nowhere.json", "DISPLAY": ""}
    assert "libgl1-mesa-dri" in mirrorhand("doctor", fails=True, env=no_drivers).stdout
    assert "libgl1-mesa-dri" in mirrorhand("demo", "--headless", fails=True, env=no_drivers).stderr
