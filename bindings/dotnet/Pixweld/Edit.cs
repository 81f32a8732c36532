using Pixweld.Interop;
using static Pixweld.Interop.Native;

namespace Pixweld;

/// <summary>
/// Changes that frames see together or not at all. They are checked by <see cref="Graph.Apply"/>,
/// and can be applied again, to any graph. One thread at a time may add to an edit.
/// </summary>
public sealed unsafe class Edit
{
    private readonly List<Change> changes = [];

    private delegate Status Change(void* edit, Loan loan);

    /// <summary>Replaces all nodes. Unlike <see cref="Graph.Load"/>, temporal nodes that stay keep their state.</summary>
    public Edit Load(string text) => Add((edit, loan) => pxw_edit_load(edit, loan.Text(text)));

    /// <param name="filter">A name and any arguments, as in graph text: "blur=4".</param>
    public Edit AddNode(string node, string filter) =>
        Add((edit, loan) => pxw_edit_add_node(edit, loan.Text(node), loan.Text(filter)));

    /// <summary>What read the node's first output reads its first input instead.</summary>
    public Edit RemoveNode(string node) => Add((edit, loan) => pxw_edit_remove_node(edit, loan.Text(node)));

    /// <summary>A null <paramref name="from"/> means the graph's inputs, and a null <paramref name="to"/> its outputs.</summary>
    public Edit Connect(string? from, string? to) => Connect(from, 0, to, 0);

    /// <inheritdoc cref="Connect(string, string)"/>
    public Edit Connect(string? from, int fromPort, string? to, int toPort) =>
        Add((edit, loan) => pxw_edit_connect(edit, loan.Text(from), fromPort, loan.Text(to), toPort));

    /// <summary>Later outputs move down by one.</summary>
    public Edit RemoveOutput(int output) => Add((edit, _) => pxw_edit_remove_output(edit, output));

    /// <inheritdoc cref="Graph.Set(string, string, string)"/>
    public Edit Set(string node, string key, string value) =>
        Add((edit, loan) => pxw_edit_set(edit, loan.Text(node), loan.Text(key), loan.Text(value)));

    public Edit Set(string node, string key, double value) => Set(node, key, [value]);

    public Edit Set(string node, string key, bool value) => Set(node, key, value ? "true" : "false");

    /// <inheritdoc cref="Graph.Set(string, string, ReadOnlySpan{double})"/>
    public Edit Set(string node, string key, ReadOnlySpan<double> numbers)
    {
        double[] copy = numbers.ToArray();
        return Add((edit, loan) =>
        {
            fixed (double* first = copy)
            {
                return pxw_edit_set_numbers(edit, loan.Text(node), loan.Text(key), first, copy.Length);
            }
        });
    }

    internal void* Lend(Loan loan, ContextCallbacks context)
    {
        void** edit = (void**)loan.Zeroed<nint>();
        context.Check(pxw_edit_create(edit));
        loan.AtEnd(() => pxw_edit_destroy(*edit));
        foreach (Change change in changes)
        {
            context.Check(change(*edit, loan));
        }
        return *edit;
    }

    private Edit Add(Change change)
    {
        changes.Add(change);
        return this;
    }
}
