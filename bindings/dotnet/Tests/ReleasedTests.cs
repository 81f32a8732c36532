using System.Reflection;

namespace Tests;

public static class ReleasedTests
{
    /// <summary>PIXWELD_PIN=1 adds what is new to the list.</summary>
    public static void PublicMembersAreThoseThatWerePinned()
    {
        const BindingFlags own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static |
            BindingFlags.DeclaredOnly;
        var members = (from type in typeof(Context).Assembly.GetExportedTypes()
                       from member in type.GetMembers(own)
                       where member is not PropertyInfo
                       select $"{type}: {member}{Details(member)}").ToHashSet();
        string path = Path.Combine(HeaderTests.IncludeFolder, "../tests/released/pinned/dotnet.txt");
        if (Environment.GetEnvironmentVariable("PIXWELD_PIN") is not null)
        {
            File.AppendAllLines(path, members.Except(File.ReadAllLines(path)).Order(StringComparer.Ordinal));
        }
        members.SymmetricExceptWith(File.ReadAllLines(path));
        Check.Equal("", string.Join("\n", members));
    }

    // Callers name arguments, and have constants compiled in.
    private static string Details(MemberInfo member) => member switch
    {
        MethodBase method => string.Concat(method.GetParameters().Select(p => $" {p.Name}{(p.IsOptional ? "?" : "")}")),
        FieldInfo { IsLiteral: true } field => $" = {field.GetRawConstantValue()}",
        _ => "",
    };
}
