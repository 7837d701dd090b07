import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { recognize, services } from "@/testing/services";
import { controlled, show } from "@/testing/window";
import { LoginFields, noLogin } from "./LoginFields";

test("the service is asked for only if the address doesn't show it, and is forgotten for another site", async () => {
  const login = controlled(noLogin, (props) => <LoginFields {...props} />);
  const { user } = await show(login.element, { list_services: services, recognize_service: recognize });
  await user.type(screen.getByLabelText("Tracker URL"), "https://tools.invalid/SHOP");
  await user.selectOptions(await screen.findByLabelText("Service"), "Boards");
  await user.type(screen.getByLabelText("Email address"), "developer@example.com");
  expect(login.current()).toMatchObject({ service: "boards", username: "developer@example.com" });

  await user.clear(screen.getByLabelText("Tracker URL"));
  await user.paste("https://hub.invalid/acme/shop");
  await screen.findByText(/Make a token in Hub/);
  expect(screen.queryByLabelText("Service")).toBeNull();
  expect(login.current()).toEqual({ ...noLogin, url: "https://hub.invalid/acme/shop" });
});
