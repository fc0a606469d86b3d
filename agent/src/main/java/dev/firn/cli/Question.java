package dev.firn.cli;

import dev.firn.console.Json;
import dev.firn.control.Reply;
import dev.firn.control.Request;
import dev.firn.control.Status;
import java.io.IOException;
import java.util.function.BiConsumer;

/** A command that changes nothing, and is answered with a report. */
record Question<T>(Target target, Request request, Class<T> report) {
  T ask() throws IOException, InterruptedException {
    return Json.read(json(), report);
  }

  void print(boolean asJson, BiConsumer<T, Sheet> view) throws IOException, InterruptedException {
    if (asJson) {
      System.out.println(Json.indented(json()));
      return;
    }
    Sheet sheet = Window.measure().map(Sheet::scrolling).orElseGet(Sheet::endless);
    view.accept(ask(), sheet);
    sheet.lines().forEach(System.out::println);
  }

  private String json() throws IOException, InterruptedException {
    Reply reply = Calls.send(target, request);
    if (reply.status() != Status.DONE) {
      throw new Failure(reply.status(), reply.body());
    }
    return reply.body();
  }
}
