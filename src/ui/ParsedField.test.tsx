import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { controlled, show } from "@/testing/window";
import { LinesField, MinutesField, OptionalNumberField, WordsField } from "./ParsedField";

test("arguments are split as a shell would, and an open quote is refused", async () => {
  const field = controlled<string[]>([], (props) => <WordsField label="Arguments" {...props} />);
  const { user } = await show(field.element);
  const input = screen.getByLabelText("Arguments");
  await user.type(input, '--note "two words');
  expect(input).toBeInvalid();
  await user.type(input, '" -v');
  expect(input).toBeValid();
  expect(input).toHaveValue('--note "two words" -v');
  expect(field.current()).toEqual(["--note", "two words", "-v"]);
});

test("an amount takes a decimal comma, refuses words, and is no cap when empty", async () => {
  const field = controlled<number | null>(null, (props) => (
    <OptionalNumberField label="Cap" decimals min={0.01} {...props} />
  ));
  const { user } = await show(field.element);
  const input = screen.getByLabelText("Cap");
  await user.type(input, " 0,50");
  expect(field.current()).toBe(0.5);
  await user.type(input, " dollars");
  expect(input).toBeInvalid();
  await user.clear(input);
  expect(input).toBeValid();
  expect(field.current()).toBeNull();
});

test("minutes are stored as seconds, and stay as they were typed", async () => {
  const field = controlled(600, (props) => <MinutesField label="Timeout" {...props} />);
  const { user } = await show(field.element);
  const input = screen.getByLabelText("Timeout");
  await user.clear(input);
  await user.type(input, "1.26");
  expect(input).toHaveValue("1.26");
  expect(field.current()).toBe(76);
});

test("a list drops blank lines and the spaces around its items", async () => {
  const field = controlled<string[]>([], (props) => <LinesField label="Files" {...props} />);
  const { user } = await show(field.element);
  await user.type(screen.getByLabelText("Files"), " .env {Enter}{Enter}my config.json");
  expect(field.current()).toEqual([".env", "my config.json"]);
});
