package dev.firn.instrument;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;

import dev.firn.bridge.Call;
import dev.firn.bridge.Hooks;
import net.bytebuddy.asm.Advice.Argument;
import net.bytebuddy.asm.Advice.Enter;
import net.bytebuddy.asm.Advice.Local;
import net.bytebuddy.asm.Advice.OnMethodEnter;
import net.bytebuddy.asm.Advice.OnMethodExit;
import net.bytebuddy.asm.Advice.OnNonDefaultValue;
import net.bytebuddy.asm.Advice.Origin;
import net.bytebuddy.asm.Advice.Return;
import net.bytebuddy.asm.Advice.This;
import net.bytebuddy.asm.Advice.Thrown;
import org.jspecify.annotations.Nullable;

/** The code that is copied into drivers. It may refer to the bridge and to nothing else of Firn. */
@SuppressWarnings({"UnusedVariable", "ParameterReassignment"}) // Assignments are the effect here.
final class JdbcAdvice {
  private JdbcAdvice() {}

  static final class Connect {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Argument(0) String url, @Argument(1) Object properties, @Return Object connection) {
      Hooks.current.connected(connection, url, properties);
    }
  }

  static final class Borrow {
    @OnMethodEnter(suppress = Throwable.class)
    static @Nullable Call enter() {
      return Hooks.current.borrowing();
    }

    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Enter @Nullable Call call, @Thrown @Nullable Throwable thrown) {
      if (call != null) {
        call.finish(null, thrown);
      }
    }
  }

  static final class Prepare {
    @OnMethodEnter(suppress = Throwable.class)
    static String enter(
        @This Object connection, @Argument(value = 0, readOnly = false) @Nullable String sql) {
      String written = sql;
      sql = Hooks.current.preparing(connection, sql);
      return written == null ? "" : written;
    }

    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object connection, @Enter String sql, @Return Object statement) {
      Hooks.current.prepared(connection, statement, sql);
    }
  }

  static final class Control {
    @OnMethodEnter(skipOn = OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(
        @This Object connection,
        @Origin("#m") String method,
        @Argument(value = 0, optional = true, typing = DYNAMIC) Object argument,
        @Local("call") @Nullable Call call) {
      call = Hooks.current.controlling(connection, method, argument);
      return call != null && call.skipsDriver;
    }

    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Local("call") @Nullable Call call, @Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (call != null) {
        thrown = call.finish(null, thrown);
      }
    }
  }

  static final class Bind {
    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @This Object statement,
        @Origin("#m#d") String setter,
        @Argument(0) int index,
        @Argument(value = 1, typing = DYNAMIC) Object value,
        @Argument(value = 2, optional = true, typing = DYNAMIC) Object second,
        @Argument(value = 3, optional = true, typing = DYNAMIC) Object third,
        @Thrown @Nullable Throwable thrown) {
      Hooks.current.bound(statement, thrown == null ? setter : null, index, value, second, third);
    }
  }

  static final class BindUnknown {
    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@This Object statement, @Argument(0) int index) {
      Hooks.current.bound(statement, null, index, null, null, null);
    }
  }

  static final class ClearParameters {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object statement) {
      Hooks.current.parametersCleared(statement);
    }
  }

  static final class AddBatch {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object statement, @Argument(value = 0, optional = true) String sql) {
      Hooks.current.batched(statement, sql);
    }
  }

  static final class ClearBatch {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object statement) {
      Hooks.current.batchCleared(statement);
    }
  }

  static final class Execute {
    @OnMethodEnter(skipOn = OnNonDefaultValue.class, suppress = Throwable.class)
    static boolean enter(
        @This Object statement,
        @Origin("#m") String method,
        @Argument(value = 0, optional = true, readOnly = false) String sql,
        @Argument(value = 1, optional = true, typing = DYNAMIC) Object keys,
        @Local("call") @Nullable Call call) {
      call = Hooks.current.executing(statement, method, sql, keys);
      if (call != null && call.replacementSql != null) {
        sql = call.replacementSql;
      }
      return call != null && call.skipsDriver;
    }

    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Local("call") @Nullable Call call,
        @Return(readOnly = false, typing = DYNAMIC) Object result,
        @Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (call != null) {
        thrown = call.finish(result, thrown);
        if (call.answer != null) {
          result = call.answer;
        }
      }
    }
  }

  static final class Cancel {
    @OnMethodEnter(suppress = Throwable.class)
    static void enter(@This Object statement) {
      Hooks.current.cancelling(statement);
    }
  }

  static final class Obtain {
    @OnMethodEnter(skipOn = OnNonDefaultValue.class, suppress = Throwable.class)
    static @Nullable Call enter(
        @This Object statement,
        @Origin("#m") String method,
        @Argument(value = 0, optional = true) int argument) {
      return Hooks.current.asking(statement, method, argument);
    }

    @OnMethodExit(suppress = Throwable.class)
    static void exit(
        @This Object statement,
        @Enter @Nullable Call call,
        @Return(readOnly = false, typing = DYNAMIC) @Nullable Object result) {
      if (call != null) {
        result = call.answer;
      }
      Hooks.current.obtained(statement, result);
    }
  }

  static final class Next {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object resultSet, @Return boolean onRow) {
      Hooks.current.advanced(resultSet, onRow);
    }
  }

  static final class Close {
    @OnMethodExit(suppress = Throwable.class)
    static void exit(@This Object closeable) {
      Hooks.current.closed(closeable);
    }
  }

  static final class WriteRow {
    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@This Object resultSet) {
      Hooks.current.wroteRow(resultSet);
    }
  }

  static final class XaCommit {
    @OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit() {
      Hooks.current.wroteAside(null);
    }
  }
}
