/**
 * Shows the history's reports: as JSON, to the browser and the commands, and as the pages that draw
 * it. The pages are this package's resources, plain modules that need no build step.
 */
package dev.firn.console;
