import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";

const variants = {
  primary: "border-transparent bg-accent text-white hover:brightness-110",
  plain: "border-line-strong bg-raised hover:bg-hover",
  ghost: "border-transparent text-muted hover:bg-hover hover:text-ink",
  danger: "border-bad/40 bg-raised text-bad hover:bg-bad/10",
};

type Look = { variant?: keyof typeof variants; icon?: LucideIcon };

const shape =
  "inline-flex h-7 shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium disabled:pointer-events-none disabled:opacity-50";

type ButtonProps = ComponentProps<"button"> & Look & { busy?: boolean };

export function Button({ variant = "plain", icon: Icon, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(shape, "px-2.5", variants[variant], className)}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  icon: Icon,
  variant = "ghost",
  busy,
  disabled,
  className,
  children,
  ...rest
}: ButtonProps & { label: string; icon: LucideIcon }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      disabled={disabled || busy}
      className={clsx(shape, "relative w-7", variants[variant], className)}
      {...rest}
    >
      {busy ? <Spinner /> : <Icon />}
      {children}
    </button>
  );
}

export function LinkButton({
  variant = "plain",
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link className={clsx(shape, "px-2.5", variants[variant], className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function Spinner({ className }: { className?: string }) {
  return <LoaderCircle className={clsx("motion-safe:animate-spin", className)} />;
}
