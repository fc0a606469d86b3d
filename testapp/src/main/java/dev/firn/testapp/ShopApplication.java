package dev.firn.testapp;

import dev.firn.testapp.load.LoadGenerator;
import dev.firn.testapp.load.LoadPlan;
import dev.firn.testapp.load.LoadResult;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;

/** A small shop. It serves HTTP, and with any {@code --load.*} option runs that load and exits. */
@SpringBootApplication
public class ShopApplication {
  public static void main(String[] args) throws InterruptedException {
    ApplicationContext shop = SpringApplication.run(ShopApplication.class, args);
    String port = shop.getEnvironment().getProperty("local.server.port");
    System.out.println("The shop is open at http://127.0.0.1:" + port);

    LoadPlan plan = Binder.get(shop.getEnvironment()).bind("load", LoadPlan.class).orElse(null);
    if (plan != null) {
      LoadResult result = shop.getBean(LoadGenerator.class).run(plan);
      System.out.println(result.summary());
      System.exit(result.clean() ? 0 : 1);
    }
  }
}
