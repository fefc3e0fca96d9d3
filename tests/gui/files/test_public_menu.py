from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QWidget

from explorer.gui.shell.menus import public_menu
from explorer.reading import public


def test_each_set_shows_its_terms_and_is_picked_by_a_click_or_keys(qtbot):
    parent, picked = QWidget(), []
    qtbot.addWidget(parent)
    menu = public_menu(parent, picked.append)
    menu.popup(QPoint())
    actions = [action for action in menu.actions() if action.text()]
    assert actions[1].text() == "Lines of poetry\t996 texts in 4 classes (45 kB)"
    assert [line.text() for line in menu.findChildren(QLabel) if line.isVisible()] == [
        f"{entry.credit}. Licence: {entry.licence}" for entry in public.catalogue().values()
    ]
    assert not picked
    for action in actions:
        menu.popup(QPoint())
        qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    assert picked == ["reviews", "poems", "banking77", "languages"]
    menu.popup(QPoint())
    menu.setActiveAction(actions[0])
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(menu, key)
    assert picked[4:] == ["poems"]
