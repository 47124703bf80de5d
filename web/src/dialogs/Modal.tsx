import * as Dialog from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { closeDialog } from "../state/store";
import { IconButton } from "../ui/controls";

interface ModalProps {
  title: string;
  description: string;
  wide?: boolean;
  children: ReactNode;
}

/** The first text box takes the focus. A button never does, so that no choice is a default. */
function focusFirstBox(event: Event): void {
  const dialog = event.currentTarget as HTMLElement;
  event.preventDefault();
  (dialog.querySelector<HTMLElement>("input.input") ?? dialog).focus();
}

export function Modal({ title, description, wide, children }: ModalProps): ReactNode {
  return (
    <Dialog.Root open onOpenChange={closeDialog}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className="modal"
          data-wide={wide}
          onOpenAutoFocus={focusFirstBox}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <header>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description>{description}</Dialog.Description>
          </header>
          {children}
          <Dialog.Close asChild>
            <IconButton icon={X} label="Close" />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
