package dev.firn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SheetTest {
  @Test
  void cutsByColumnsAndNeverInsideACharacter() {
    Sheet sheet = Sheet.filling(new Window(3, 11));
    sheet.line("0123456789");
    sheet.line("注文注文注文");
    sheet.line("ab😀😀😀😀😀");
    sheet.line("below the window");
    assertThat(sheet.lines()).containsExactly("0123456789", "注文注...", "ab😀😀...");
  }

  @Test
  void wrapsAtSpacesAndBreaksWhatHasNone() {
    Sheet sheet = Sheet.scrolling(new Window(1, 13));
    sheet.paragraph("Why: ", "one two three 注文注文注");
    assertThat(sheet.lines()).containsExactly("Why: one two", "     three", "     注文注", "     文注");
  }

  @Test
  void fitsAnyWindow() {
    for (int columns = 1; columns < 12; columns++) {
      int room = columns;
      Sheet sheet = Sheet.scrolling(new Window(1, columns));
      sheet.paragraph("Why: ", "注 a😀\tbc");
      assertThat(sheet.lines()).isNotEmpty().allMatch(line -> line.length() < room);
    }
  }

  @Test
  void textCannotSteerTheTerminal() {
    assertThat(Sheet.harmless("a\033[2J\u009b\u202e\u2066\u2028\ud800\r\né"))
        .isEqualTo("a?[2J?????  é");
  }
}
